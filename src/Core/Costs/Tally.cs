using System.Runtime.CompilerServices;

namespace IndexSim.Core;

public enum Counter
{
    Operations,
    Comparisons,
    CpuNanoseconds,

    /// <summary>Pages, blocks or log records that the engine's cache missed.</summary>
    Misses,
    BytesMissed,
    BloomProbes,

    /// <summary>Probes for a key that the file does not hold.</summary>
    BloomAbsentProbes,
    BloomFalsePositives,
    PageWrites,

    /// <summary>Key and value bytes that the workload wrote.</summary>
    BytesPut,

    /// <summary>Key and value bytes that gets and scans returned.</summary>
    BytesReturned,
    DeviceReads,
    DeviceBytesRead,
    DeviceBytesWritten,

    /// <summary>Touches of the items in a <see cref="GhostList"/>, per item.</summary>
    ColdTouches,

    /// <summary>
    /// In a transaction that may also write, the part of <see cref="BytesMissed"/> that is due to its gets and scans.
    /// </summary>
    BytesMissedByQueries,

    /// <summary>Entries that purge was too late for, less those that it has since caught up with.</summary>
    PurgeBacklog,

    /// <summary>The part of <see cref="Misses"/> that is of pages which hold rows apart from any index.</summary>
    HeapMisses,
}

/// <summary>What one kind of operation, or all background work, has cost so far.</summary>
public sealed class Tally
{
    private Values _counters;
    private Values _causes;

    /// <summary>Bytes written to data files, that is for any cause but the write-ahead log and the binlog.</summary>
    public double DataBytesWritten =>
        Enum.GetValues<Cause>().Sum(cause => this[cause]) - this[Cause.Wal] - this[Cause.Binlog];

    public ref double this[Counter counter] => ref _counters[(int)counter];

    /// <summary>Bytes written for one cause.</summary>
    public ref double this[Cause cause] => ref _causes[(int)cause];

    public static Tally Sum(IEnumerable<Tally> tallies)
    {
        var sum = new Tally();
        foreach (Tally tally in tallies)
        {
            for (int i = 0; i < Values.Length; i++)
            {
                sum._counters[i] += tally._counters[i];
                sum._causes[i] += tally._causes[i];
            }
        }

        return sum;
    }

    public void Clear() => (_counters, _causes) = (default, default);

    /// <summary>Room for either enum's members. They lie in the tally itself, which every step adds to.</summary>
    [InlineArray(Length)]
    private struct Values
    {
        public const int Length = 20;

        private double _first;
    }
}
