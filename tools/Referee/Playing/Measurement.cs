using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Referee.Engines;

namespace IndexSim.Referee.Playing;

/// <summary>Turns what a real engine counted in one phase into IndexSim's metrics.</summary>
internal sealed class Measurement(IReadOnlyList<string> kinds)
{
    private readonly OrderedDictionary<string, double> _metrics = [];
    private double _sizeSum;
    private double _liveSum;

    /// <summary>For each kind of operation, how many there were and what the workload wrote in them.</summary>
    public Tally[] Tallies { get; } = [.. kinds.Select(_ => new Tally())];

    public IReadOnlyDictionary<string, double> Metrics => _metrics;

    public void SampleSize(long bytes, long liveBytes)
    {
        _sizeSum += bytes;
        _liveSum += liveBytes;
    }

    public void AddCosts(Counters before, Counters after)
    {
        Tally total = Tally.Sum(Tallies);
        double operations = total[Counter.Operations];
        double bytesPut = total[Counter.BytesPut];
        Add(Metric.OperationCount, operations);
        Add(Metric.ReadsPerOp, (after.Reads - before.Reads) / operations);
        Add(Metric.PageWritesPerOp, (after.PageWrites - before.PageWrites) / operations);
        Add(Metric.WriteAmp, (after.DataBytesWritten - before.DataBytesWritten) / bytesPut);
        Add(Metric.WalAmp, (after.LogBytesWritten - before.LogBytesWritten) / bytesPut);
        Add(Metric.SpaceAmp, _sizeSum / _liveSum);
        foreach ((string kind, Tally tally) in kinds.Zip(Tallies))
        {
            double reads = kinds.Count == 1 ? Metric.ReadsPerOp.In(_metrics) ?? double.NaN : ReadsPerOp(tally);
            Add(Metric.ReadsPerOp.OfKind(kind), reads);
        }
    }

    public void AddShape(IReadOnlyDictionary<string, double> shape, long liveBytes)
    {
        foreach ((string name, double value) in shape)
        {
            _metrics[name] = value;
        }

        // If nothing was written, the size at the end is its mean too.
        if (_liveSum == 0 && Tally.Sum(Tallies)[Counter.BytesPut] == 0)
        {
            Add(Metric.SpaceAmp, Metric.DatabaseSize.In(shape) / liveBytes);
        }
    }

    /// <summary>A figure that was not measured, or has nothing below the line, is left out.</summary>
    public void Add(Metric metric, double? value)
    {
        if (value is { } number && double.IsFinite(number))
        {
            _metrics[metric.Name] = number;
        }
    }

    private static double ReadsPerOp(Tally tally) => tally[Counter.Misses] / tally[Counter.Operations];
}
