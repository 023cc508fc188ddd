using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using IndexSim.Core;

namespace IndexSim.Workloads;

/// <summary>One distinct key of a trace.</summary>
/// <param name="Text">The key as the trace spells it.</param>
/// <param name="IsNeeded">Whether its first operation expects it to exist.</param>
/// <param name="Uses">Its operations.</param>
/// <param name="ValueSize">The first size stated for its value.</param>
internal readonly record struct TraceKey(string Text, bool IsNeeded, int Uses, int? ValueSize);

/// <summary>One pass through a trace, which checks every line and finds its keys and totals.</summary>
internal sealed class TraceCensus
{
    // A sweep binds its scenario at every point, and each case opens the trace again.
    private static readonly ConcurrentDictionary<string, (Stamp Stamp, Lazy<TraceCensus> Census)> Taken = new();

    private TraceCensus(string path, int maxKeys)
    {
        Dictionary<string, TraceKey> keys = [];
        long operations = 0;
        long writes = 0;
        long deletes = 0;
        long rowsScanned = 0;
        long openScans = 0;
        long keyBytes = 0;
        long sizedKeys = 0;
        int largest = 0;
        ulong digest = 0;
        foreach (TraceLine line in TraceReader.Read(path))
        {
            ref TraceKey key = ref CollectionsMarshal.GetValueRefOrAddDefault(keys, line.Key, out bool isKnown);
            if (!isKnown)
            {
                key =
                    keys.Count <= maxKeys
                        ? new TraceKey(line.Key, line.Call is not (Call.Put or Call.Insert) && !line.Missed, 0, null)
                        : throw new BadFileException(
                            path,
                            line.Number,
                            $"The trace has more than {maxKeys:N0} distinct keys, and each is held in memory. "
                                + "Raise workload.maxKeys, or use a part of the trace."
                        );
                keyBytes += line.KeySize ?? 0;
                sizedKeys += line.KeySize is null ? 0 : 1;
            }

            key = key with { Uses = key.Uses + 1, ValueSize = key.ValueSize ?? line.ValueSize };
            operations =
                operations < int.MaxValue
                    ? operations + 1
                    : throw new BadFileException(
                        path,
                        0,
                        $"The trace has more than {int.MaxValue:N0} operations. Use a part of it."
                    );
            Calls.Add(line.Call);
            writes += line.Call is Call.Put or Call.Update or Call.Insert ? 1 : 0;
            deletes += line.Call == Call.Delete ? 1 : 0;
            rowsScanned += line.ScanLength ?? 0;
            openScans += line is { Call: Call.Scan, ScanLength: null } ? 1 : 0;
            largest = Math.Max(largest, line.ValueSize ?? 0);
            digest =
                Hash.Mix(digest + Hash.OfText(line.Key, 0))
                + Hash.Mix(((long)line.Call * 2) + (line.Missed ? 1 : 0), line.ValueSize ?? line.ScanLength ?? -1);
        }

        Keys = operations > 0 ? [.. keys.Values] : throw new BadFileException(path, 0, "The trace has no operations.");
        bool areNumbers = Array.TrueForAll(Keys, key => TraceFields.IsWhole(key.Text));
        Array.Sort(Keys, (a, b) =>
            areNumbers && a.Text.Length != b.Text.Length
                ? a.Text.Length - b.Text.Length
                : string.CompareOrdinal(a.Text, b.Text)
        );
        Summary = new TraceSummary
        {
            Digest = $"{digest:x16}",
            Operations = operations,
            Keys = Keys.Length,
            Writes = writes,
            Deletes = deletes,
            RowsScanned = rowsScanned,
            OpenScans = openScans,
            KeySize = sizedKeys == 0 ? null : (int)Math.Clamp(Math.Round((double)keyBytes / sizedKeys), 1, Size.KiB),
            ValueSize = Keys.Average(key => key.ValueSize) is { } mean ? (int)Math.Round(mean) : null,
            LargestValue = largest,
        };
    }

    /// <summary>In key order.</summary>
    public TraceKey[] Keys { get; }

    /// <summary>The kinds of operation that occur.</summary>
    public SortedSet<Call> Calls { get; } = [];

    public TraceSummary Summary { get; }

    /// <exception cref="BadFileException">The file cannot be used.</exception>
    public static TraceCensus Of(string path, int maxKeys)
    {
        var file = new FileInfo(path);
#pragma warning disable RS0030 // The write time only says whether to read the file again, and reaches no result.
        Stamp stamp = file.Exists
            ? new(file.Length, file.LastWriteTimeUtc.Ticks, maxKeys)
            : throw new BadFileException(path, 0, "There is no such trace file.");
#pragma warning restore RS0030
        (Stamp, Lazy<TraceCensus>) fresh = (stamp, new(() => new TraceCensus(path, maxKeys)));
        return Taken.AddOrUpdate(path, fresh, (_, old) => old.Stamp == stamp ? old : fresh).Census.Value;
    }

    /// <summary>
    /// The keys of a miniature, in key order. Keys are ranked by use, and one stands for each run of as many as the
    /// scale. It is the one that keeps the sample's operations nearest their share: a blind sample would be swamped by
    /// a very hot key, or lack them all.
    /// </summary>
    public TraceKey[] Sample(Scale scale, long seed)
    {
        if (scale == Scale.Full)
        {
            return Keys;
        }

        List<int> chosen = [];
        double owed = 0;
        IEnumerable<int> ranked = Enumerable
            .Range(0, Keys.Length)
            .OrderByDescending(i => Keys[i].Uses)
            .ThenBy(i => Hash.Mix(seed, i));
        foreach (
            int[] run in ranked.Chunk((int)Math.Min(scale.Factor, Keys.Length)).Take((int)scale.Shrink(Keys.Length))
        )
        {
            owed += run.Average(i => Keys[i].Uses);
            chosen.Add(run.MinBy(i => Math.Abs(Keys[i].Uses - owed)));
            owed -= Keys[chosen[^1]].Uses;
        }

        return [.. chosen.Order().Select(i => Keys[i])];
    }

    private readonly record struct Stamp(long Length, long Written, int MaxKeys);
}
