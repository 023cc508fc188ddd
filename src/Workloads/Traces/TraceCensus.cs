using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using IndexSim.Core;
using IndexSim.Core.Workloads;

namespace IndexSim.Workloads.Traces;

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
        var totals = new Totals();
        foreach (TraceLine line in TraceReader.Read(path, note => Notes.Add(note)))
        {
            ref TraceKey key = ref CollectionsMarshal.GetValueRefOrAddDefault(keys, line.Key, out bool isKnown);
            if (keys.Count > maxKeys)
            {
                throw new BadFileException(
                    path,
                    line.Number,
                    $"The trace has more than {maxKeys:N0} distinct keys, and each is held in memory. "
                        + "Raise workload.maxKeys, or use a part of the trace."
                );
            }

            if (totals.Operations + line.Times > int.MaxValue)
            {
                throw new BadFileException(
                    path,
                    0,
                    $"The trace has more than {int.MaxValue:N0} operations. Use a part of it."
                );
            }

            if (!isKnown)
            {
                bool isNeeded = line.Call is not (Call.Put or Call.Insert) && !line.Missed;
                key = new TraceKey(line.Key, isNeeded, Uses: 0, ValueSize: null);
                totals.AddKey(line.KeySize);
            }

            key = key with { Uses = key.Uses + line.Times, ValueSize = key.ValueSize ?? line.ValueSize };
            Calls.Add(line.Call);
            totals.AddOperation(line);
        }

        if (totals.Operations == 0)
        {
            throw new BadFileException(path, 0, "The trace has no operations.");
        }

        Keys = [.. keys.Values];
        Sort(Keys);
        Summary = totals.Summarise(Keys);
    }

    /// <summary>In key order.</summary>
    public TraceKey[] Keys { get; }

    /// <summary>The kinds of operation that occur.</summary>
    public SortedSet<Call> Calls { get; } = [];

    public TraceSummary Summary { get; }

    /// <summary>What was left out, and how anything doubtful was read.</summary>
    public SortedSet<string> Notes { get; } = new(StringComparer.Ordinal);

    /// <exception cref="BadFileException">The file cannot be used.</exception>
    public static TraceCensus Of(string path, int maxKeys)
    {
        FilesRead.Add(path);
        var file = new FileInfo(path);
        if (!file.Exists)
        {
            throw new BadFileException(path, 0, "There is no such trace file.");
        }

#pragma warning disable RS0030 // The write time only says whether to read the file again, and reaches no result.
        var stamp = new Stamp(file.Length, file.LastWriteTimeUtc.Ticks, maxKeys);
#pragma warning restore RS0030
        (Stamp, Lazy<TraceCensus>) fresh = (stamp, new(() => new TraceCensus(path, maxKeys)));
        (_, Lazy<TraceCensus> census) = Taken.AddOrUpdate(path, fresh, (_, old) => old.Stamp == stamp ? old : fresh);
        return census.Value;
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
        int runLength = (int)Math.Min(scale.Factor, Keys.Length);
        int runs = (int)scale.Shrink(Keys.Length);
        foreach (int[] run in ranked.Chunk(runLength).Take(runs))
        {
            owed += run.Average(i => Keys[i].Uses);
            int nearest = run.MinBy(i => Math.Abs(Keys[i].Uses - owed));
            chosen.Add(nearest);
            owed -= Keys[nearest].Uses;
        }

        return [.. chosen.Order().Select(i => Keys[i])];
    }

    // If every key is a number, a shorter one is smaller.
    private static void Sort(TraceKey[] keys)
    {
        bool areNumbers = Array.TrueForAll(keys, key => TraceFields.IsWhole(key.Text));
        int Compare(TraceKey a, TraceKey b)
        {
            if (areNumbers && a.Text.Length != b.Text.Length)
            {
                return a.Text.Length - b.Text.Length;
            }

            return string.CompareOrdinal(a.Text, b.Text);
        }

        Array.Sort(keys, Compare);
    }

    private readonly record struct Stamp(long Length, long Written, int MaxKeys);

    /// <summary>The running sums from which the summary is made.</summary>
    private sealed class Totals
    {
        private long _writes;
        private long _deletes;
        private long _rowsScanned;
        private long _openScans;
        private long _keyBytes;
        private long _sizedKeys;
        private int _largestValue;
        private ulong _digest;

        public long Operations { get; private set; }

        public void AddKey(int? size)
        {
            if (size is { } bytes)
            {
                _keyBytes += bytes;
                _sizedKeys++;
            }
        }

        public void AddOperation(in TraceLine line)
        {
            Operations += line.Times;
            switch (line.Call)
            {
                case Call.Put or Call.Update or Call.Insert:
                    _writes += line.Times;
                    break;
                case Call.Delete:
                    _deletes += line.Times;
                    break;
                case Call.Scan when line.ScanLength is null:
                    _openScans += line.Times;
                    break;
            }

            _rowsScanned += (long)line.Times * (line.ScanLength ?? 0);
            _largestValue = Math.Max(_largestValue, line.ValueSize ?? 0);

            long callAndOutcome = ((long)line.Call * 2) + (line.Missed ? 1 : 0);
            int amount = line.ValueSize ?? line.ScanLength ?? -1;
            _digest = Hash.Mix(_digest + Hash.OfText(line.Key, 0)) + Hash.Mix(callAndOutcome, amount);
            _digest += (ulong)(line.Times - 1);
        }

        public TraceSummary Summarise(TraceKey[] keys)
        {
            double? meanValueSize = keys.Average(key => key.ValueSize);
            return new TraceSummary
            {
                Digest = $"{_digest:x16}",
                Operations = Operations,
                Keys = keys.Length,
                Writes = _writes,
                Deletes = _deletes,
                RowsScanned = _rowsScanned,
                OpenScans = _openScans,
                KeySize = MeanKeySize(),
                ValueSize = meanValueSize is null ? null : (int)Math.Round(meanValueSize.Value),
                LargestValue = _largestValue,
            };
        }

        private int? MeanKeySize()
        {
            if (_sizedKeys == 0)
            {
                return null;
            }

            double mean = (double)_keyBytes / _sizedKeys;
            return (int)Math.Clamp(Math.Round(mean), 1, Size.KiB);
        }
    }
}
