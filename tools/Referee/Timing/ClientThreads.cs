using HdrHistogram;
using IndexSim.Core;
using IndexSim.Referee.Engines;

namespace IndexSim.Referee.Timing;

/// <summary>Runs a workload's clients side by side on a real engine, for one stretch of a phase.</summary>
internal sealed class ClientThreads(RealEngine engine, Steps steps, IWorkload workload, CancellationToken cancellation)
{
    private static readonly long LongestLatency = Duration.FromSeconds(1e4).Nanoseconds;

    // The workload, the steps and every field here belong to whoever holds this.
    private readonly Lock _drawing = new();
    private long _unstarted;
    private Duration _end;
    private Duration _nextArrival;

    /// <summary>The time to the next arrival, or null in a closed loop.</summary>
    public Func<Duration>? NextInterval { get; init; }

    /// <summary>For each kind of operation, in nanoseconds.</summary>
    public LongHistogram[] Latencies { get; } = [.. workload.Kinds.Select(_ => new LongHistogram(LongestLatency, 3))];

    public Tally Tally { get; } = new();

    /// <summary>The operations that ended within the stretch.</summary>
    public long Completed { get; private set; }

    public Duration Elapsed { get; private set; }

    /// <summary>The referee's own time, spent on drawing operations.</summary>
    public Duration Drawing { get; private set; }

    /// <summary>Runs for so many operations or for so long. Those in flight at the end are waited for.</summary>
    public void Run(int clients, long operations, Duration? length)
    {
        Duration start = Sleep.Now;
        _unstarted = length is null ? operations : long.MaxValue;
        _end = start + length ?? new Duration(long.MaxValue);
        _nextArrival = start;

        // LMDB ties a transaction to its thread, so the first client stays on this one.
        Task[] others =
        [
            .. from number in Enumerable.Range(1, clients - 1)
            select Task.Factory.StartNew(() => RunClient(number), TaskCreationOptions.LongRunning),
        ];
        try
        {
            RunClient(0);
        }
        finally
        {
            Task.WhenAll(others).GetAwaiter().GetResult();
        }

        Elapsed = length ?? Sleep.Now - start;
    }

    private void RunClient(int number)
    {
        Drawn? last = null;
        while (Next(number, last) is { } drawn)
        {
            Sleep.Until(drawn.Arrival);
            drawn.Client.Play();
            last = drawn with { End = Sleep.Now };
        }
    }

    // One visit to the lock records a client's last operation and draws its next.
    private Drawn? Next(int number, Drawn? last)
    {
        lock (_drawing)
        {
            Duration start = Sleep.Now;
            if (last is { } done)
            {
                Latencies[done.Kind].RecordValue(Math.Min((done.End - done.Arrival).Nanoseconds, LongestLatency));
                Completed += done.End <= _end ? 1 : 0;
            }

            cancellation.ThrowIfCancellationRequested();
            bool isOver = _unstarted == 0 || Duration.Max(start, _nextArrival) >= _end;
            return isOver ? null : Draw(number, start);
        }
    }

    private Drawn Draw(int number, Duration start)
    {
        _unstarted--;
        RealClient client = engine.Serve(number);
        Operation operation = workload.Choose(number);
        steps.Begin(Tally, null);
        steps.Count(Counter.Operations);
        workload.Apply(operation, number);
        engine.EndOperation();

        // A client that does not defer its calls has made them by now.
        Duration arrival = client.Defers ? Sleep.Now : start;
        Drawing += arrival - start;
        if (NextInterval is not null)
        {
            arrival = _nextArrival;
            _nextArrival += NextInterval();
        }

        return new Drawn(client, operation.Kind, arrival, End: default);
    }

    private readonly record struct Drawn(RealClient Client, int Kind, Duration Arrival, Duration End);
}
