using System.Runtime.InteropServices;
using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Rolling;

/// <summary>
/// A cursor that circles the keys of two components. Each step takes the smaller one's entries at the cursor, reads the
/// blocks under them, and writes those anew. It is paced to make one circuit while the smaller one's size in new
/// entries arrives.
/// </summary>
internal sealed class RollingMerge : IWorker
{
    // Assumed: a merge hurries when its source is this full.
    private const double NearlyFull = 0.9;

    // Assumed: a component on disk may grow to this many times its size before writes stop.
    private const double Overshoot = 1.5;

    private const int LargestRequest = 128 * Size.MiB;

    private readonly RollingTree _tree;
    private readonly Steps _steps;
    private readonly int _level;
    private readonly ScaledBytes _blockSize;
    private readonly int _blockEntries;
    private readonly SortedKeys _newer = new(0);
    private readonly SortedKeys _merged = new(0);
    private readonly List<SortedFile> _outputs = [];
    private readonly List<SortedFile> _inputs = [];
    private long _cursor;
    private ScaledBytes _credit;
    private ScaledBytes _capacity;
    private long _logAtThisCircuit;

    public RollingMerge(RollingTree tree, int level, int rowSize)
    {
        StoreContext context = tree.Store.Context;
        _tree = tree;
        _level = level;
        _steps = context.Steps;

        _blockSize = tree.Miniature.BlockSize;
        _blockEntries = (int)Math.Max(1, _blockSize.Whole / rowSize);
        _capacity = tree.Miniature.MemtableSize;
    }

    public string Pool => "merge";

    /// <summary>Every entry that was logged before this has been passed by the cursor.</summary>
    public long LogAtLastCircuit { get; private set; }

    public bool IsBehind => Held >= (_level == 0 ? _capacity : (Overshoot * _capacity) + (2 * _blockSize));

    public ScaledBytes Debt => ScaledBytes.Max(ScaledBytes.Zero, Held - (NearlyFull * _capacity)).Truncate();

    private Run Source => _tree.Components[_level];

    private Run Target => _tree.Components[_level + 1];

    private ScaledBytes Held => _level == 0 ? _tree.MemoryBytes : Source.Bytes;

    private bool IsDue => Held >= NearlyFull * _capacity || IsBehindPace;

    private bool IsBehindPace =>
        !_tree.Settings.Snowshovel && !_tree.Store.IsLoading && _credit > ScaledBytes.Zero && Held >= _capacity / 4;

    public void Arrived(ScaledBytes bytes)
    {
        // Sizes rise in equal ratios, from the component in memory to the largest as it now is.
        if (_level > 0)
        {
            ScaledBytes first = _tree.Miniature.MemtableSize;
            double totalRatio = Math.Max(1, _tree.Components[^1].Bytes / first);
            double depthShare = (double)_level / (_tree.Components.Length - 1);
            _capacity = first * Math.Pow(totalRatio, depthShare);
        }

        _credit = ScaledBytes.Min(_credit + bytes, _capacity / 4);
        if (IsDue)
        {
            _tree.Store.Context.Background.Wake();
        }
    }

    public bool Work()
    {
        if (!IsDue)
        {
            return false;
        }

        Step();
        return true;
    }

    public void Empty()
    {
        while (Source.Count > 0)
        {
            Step();
        }

        _credit = ScaledBytes.Zero;
    }

    private void Step()
    {
        if (Source.Find(_cursor) == Source.Count)
        {
            _cursor = 0;
            LogAtLastCircuit = _logAtThisCircuit;
            _logAtThisCircuit = _tree.Store.Log.Position;
        }

        _newer.Count = 0;
        _inputs.Clear();
        (FileSpan under, ScaledBytes bytes) = _level == 0 ? TakeFromMemory() : TakeBlock();
        SpendCredit(under, bytes);
        Merge(under);
        foreach (SortedFile input in _inputs)
        {
            BeginStream(input);
            input.File.ReadStream(0, (int)input.Sizes.Total);
            _tree.Files.Close(input);
        }

        Write();
        Target.Replace(under, CollectionsMarshal.AsSpan(_outputs));
        foreach (SortedFile input in _inputs)
        {
            _tree.Files.Delete(input);
        }

        _tree.Arrived(_level + 1, bytes);
        _steps.Watcher?.Invoke(new Picture($"the merge rolls {_newer.Count} keys into C{_level + 1}", _tree.Draw()));
    }

    // A step pays for the share of the source that lies over the blocks that it rewrites.
    private void SpendCredit(FileSpan under, ScaledBytes bytes)
    {
        ScaledBytes paid = under.Count == 0 ? bytes : under.Bytes.Value * _capacity / Math.Max(1, Target.Bytes.Value);
        _credit = ScaledBytes.Max(-_capacity / 4, _credit - paid);
    }

    // Blocks with no new entry are passed over unread, and keys past the last block make new ones.
    private (FileSpan Under, ScaledBytes Bytes) TakeFromMemory()
    {
        (SortedKeys? chunk, int place) = _tree.Memory.Find(_cursor);
        int first = Target.Find(chunk!.Keys[place]);
        int end = first;
        while (end < Target.Count && new FileSpan(Target, first, end).Bytes < (_blockSize / 2).Truncate())
        {
            end++;
        }

        var under = new FileSpan(Target, first, end);
        bool isPastLastBlock = under.Count == 0;
        long high = isPastLastBlock ? long.MaxValue - 1 : under.Range.High;
        int mostEntries = isPastLastBlock ? _blockEntries : int.MaxValue;
        _tree.Memory.Take(new KeyRange(_cursor, high), mostEntries, _newer);
        var bytes = new ScaledBytes(((long)_newer.Count * _tree.KeySize) + _newer.ValueBytesIn(0, _newer.Count));
        _tree.Left(_newer.Count, bytes);
        long lastKey = isPastLastBlock ? _newer.Last : high;
        _cursor = lastKey + 1;
        return (under, bytes);
    }

    private (FileSpan Under, ScaledBytes Bytes) TakeBlock()
    {
        int place = Source.Find(_cursor);
        SortedFile block = Source.File(place);
        int behind = block.LowerBound(_cursor);
        _newer.Append(block, behind, block.Count - behind);
        _inputs.Add(block);

        // Entries behind the cursor came after it had passed, and wait for the next circuit in a block of their own.
        Source.Replace(new FileSpan(Source, place, place + 1), behind == 0 ? [] : [WriteBlock(block, 0, behind)]);
        _cursor = block.Last + 1;
        FileSpan under = Target.Overlapping(new KeyRange(_newer.Keys[0], block.Last));
        ScaledBytes bytes = (block.Bytes * _newer.Count / block.Count).Truncate();
        return (under, bytes);
    }

    private void Merge(FileSpan under)
    {
        int next = 0;
        _merged.Count = 0;
        for (int piece = under.First; piece < under.End; piece++)
        {
            SortedFile block = Target.File(piece);
            _inputs.Add(block);
            next = MergeBlock(block, next);
            _steps.Compare(block.Count);
        }

        TakeNewer(next, upTo: long.MaxValue);
        _steps.Compare(_newer.Count);
    }

    /// <summary>
    /// Merges a block with the newer entries from <paramref name="next"/> on. Returns the first that is left.
    /// </summary>
    private int MergeBlock(SortedFile block, int next)
    {
        int place = 0;
        while (place < block.Count)
        {
            int end = next < _newer.Count ? Math.Max(place, block.LowerBound(_newer.Keys[next])) : block.Count;
            _merged.Append(block, place, end - place);
            if (end == block.Count)
            {
                break;
            }

            long key = _newer.Keys[next];
            bool isOverwritten = block.Keys[end] == key;
            place = isOverwritten ? end + 1 : end;
            next = TakeNewer(next, upTo: key);
        }

        return next;
    }

    /// <summary>Returns the first newer entry that is left. Tombstones end in the last component.</summary>
    private int TakeNewer(int next, long upTo)
    {
        bool isLast = Target == _tree.Components[^1];
        while (next < _newer.Count && _newer.Keys[next] <= upTo)
        {
            if (!isLast || !_newer.Entries[next].IsTombstone)
            {
                _merged.Append(_newer, next, 1);
            }

            next++;
        }

        return next;
    }

    private void Write()
    {
        _outputs.Clear();
        long blocks = Math.Max(1, (_merged.Count + (_blockEntries / 2)) / _blockEntries);
        int first = 0;
        for (long number = 1; first < _merged.Count; number++)
        {
            int end = (int)(_merged.Count * number / blocks);
            _outputs.Add(WriteBlock(_merged, first, end - first));
            first = end;
        }
    }

    private SortedFile WriteBlock(SortedKeys keys, int first, int count)
    {
        long valueBytes = keys.ValueBytesIn(first, count);
        double bits = _tree.Settings.BloomBitsPerKey;
        FileSizes sizes = _tree.Format.Sizes(count, valueBytes, _tree.Format.Plain) with
        {
            Filter = (long)Math.Ceiling(count * bits / 8),
            FilterBits = bits,
        };
        SortedFile block = _tree.Files.Create(keys, first, count, sizes, realFiles: 1);
        _tree.Files.Open(block, pinsMetadata: true);
        _tree.Store.Context.Space.Add(block.Bytes);
        BeginStream(block);
        block.File.WriteStream(0, (int)block.Sizes.Total, Cause.Compaction);
        return block;
    }

    // A block is one request, however large.
    private void BeginStream(SortedFile block) =>
        _steps.BeginStream(block.Sizes.Total * _tree.Miniature.BlockShrinkage, request: LargestRequest);
}
