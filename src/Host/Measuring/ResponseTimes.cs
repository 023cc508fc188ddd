using HdrHistogram;
using IndexSim.Core;
using IndexSim.Host.Running;

namespace IndexSim.Host.Measuring;

/// <summary>How long a group of operations took.</summary>
internal sealed class ResponseTimes(int digits = 3)
{
    // A histogram needs an upper bound, and this one, eleven days, is past any latency that means something.
    private static readonly long Longest = Duration.FromSeconds(1e6).Nanoseconds;

    // A histogram counts in whole numbers, so one operation counts as this many, to let it be divided.
    private const long Parts = 1 << 20;

    private readonly LongHistogram _histogram = new(Longest, digits);

    // A histogram's own mean is only as exact as its buckets.
    private double _sum;

    /// <summary>How many of the operations have finished.</summary>
    public long Completed { get; private set; }

    public bool IsEmpty => _histogram.TotalCount == 0;

    public double Mean => _sum * Parts / _histogram.TotalCount;

    public double Max => _histogram.GetMaxValue() / 1e9;

    public static ResponseTimes Together(IEnumerable<ResponseTimes> groups)
    {
        var all = new ResponseTimes();
        foreach (ResponseTimes group in groups)
        {
            all._histogram.Add(group._histogram);
            all._sum += group._sum;
            all.Completed += group.Completed;
        }

        return all;
    }

    public double Percentile(double percent) => _histogram.GetValueAtPercentile(percent) / 1e9;

    public void AddCompleted(Latency latency)
    {
        long waiting = (long)Math.Round(latency.Share * Parts);
        Record(latency.Usual, Parts - waiting);
        Record(latency.Usual + latency.Wait, waiting);
        Completed++;
    }

    /// <summary>Operations that have not finished count with the time that they have taken so far.</summary>
    public void AddUnfinished(Duration wait, long count) => Record(wait, count * Parts);

    public void Clear()
    {
        _histogram.Reset();
        _sum = 0;
        Completed = 0;
    }

    private void Record(Duration time, long parts)
    {
        if (parts > 0)
        {
            _histogram.RecordValueWithCount(Math.Min(time.Nanoseconds, Longest), parts);
            _sum += time.Seconds * parts / Parts;
        }
    }
}
