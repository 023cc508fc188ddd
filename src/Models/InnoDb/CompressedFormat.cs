using IndexSim.Core;
using IndexSim.Models.BTrees;

namespace IndexSim.Models.InnoDb;

/// <summary>
/// ROW_FORMAT=COMPRESSED: a page's records must fit in the page and, compressed, in one block. A change is added
/// uncompressed to a log in the block's free room. When that is full the page is compressed again, and the redo log
/// gets the whole result.
/// </summary>
internal sealed class CompressedFormat : PageFormat
{
    private const int BlockHeader = 94;

    // What page_zip_empty_size keeps from a record: the headers, one slot and the description of the columns.
    private const int KeptFromRecord = 127;

    // At the end of a block, each record has a slot that is not compressed. It has the record's offset, and in a row
    // the transaction's fields, or in an inner page the child's number.
    private const int OffsetSize = 2;
    private const int RowSlot = OffsetSize + 13;
    private const int InnerSlot = OffsetSize + 4;

    // A record in the block's log starts with its number and its lengths.
    private const int ChangeHeader = 3;

    private readonly Store _store;
    private readonly PagedFile _file;
    private readonly ZlibSize _zlib;
    private CompressionPadding _padding;
    private Block[] _blocks = [];

    public CompressedFormat(PagedTree tree, BufferPool pool, IndexSpec spec, InnoDbSettings settings)
        : base(tree, pool.Store.Log)
    {
        _store = pool.Store;
        _file = tree.File;
        _zlib = new ZlibSize(spec, _store.Context.Data, Layout.PageCompression);
        _padding = new CompressionPadding(settings, Layout.PageSize);
        if (PackedSize(level: 1, records: 4, valueBytes: 0) + (4 * spec.KeySize) >= BlockSize)
        {
            throw new CaseStoppedException(
                Status.Unsupported,
                $"A block of {Size.Text(BlockSize)} cannot hold four keys of {spec.KeySize} B. "
                    + "Raise key_block_size, which is the setting compressedPageUnit."
            );
        }

        // The load ends as a restart does, and the padding is kept only in memory.
        pool.Loaded += () => _padding = new CompressionPadding(settings, Layout.PageSize);
    }

    public override double RecordLimit => Math.Min(base.RecordLimit, BlockSize - KeptFromRecord);

    private int BlockSize => _file.StoredSize;

    public override bool SplitsEarly(Node node, Entry entry, bool continuesRun) =>
        ReachesPadding(node, SizeOf(node, entry)) || base.SplitsEarly(node, entry, continuesRun);

    public override bool CanRewrite(Node leaf, Entry old, Entry entry)
    {
        bool hasRoom =
            LogHasRoom(leaf, entry)
            || (!ReachesPadding(leaf, SizeOf(leaf, entry)) && TryEmptyLog(leaf) && LogHasRoom(leaf, entry));
        return hasRoom && Layout.UsableBytes - HeapOf(leaf).Bytes >= Math.Max(LeastGain, SizeOf(leaf, entry));
    }

    // The builder fills a whole page, and halves it for as long as it does not fit.
    public override int EntriesPerBuiltLeaf(double entryBytes, int valueSize, double fill)
    {
        int entries = (int)(Layout.UsableBytes / entryBytes);
        while (entries > 1 && PackedSize(level: 0, entries, entries * valueSize) >= BlockSize)
        {
            entries = (entries + 1) / 2;
        }

        return entries;
    }

    public override bool TryAdd(Node node, Entry entry)
    {
        double size = SizeOf(node, entry);
        if (size > Room(node))
        {
            return false;
        }

        if (node.Count == 0)
        {
            Create(node);
        }

        bool fitsAsItIs = node.Count == 0 || (FitsAboveHeap(node, entry) && LogHasRoom(node, entry));
        if (fitsAsItIs || (TryEmptyLog(node) && LogHasRoom(node, entry)))
        {
            if (!TryFillHole(node, entry))
            {
                HeapOf(node).Grow(size);
            }

            AddToLog(node, entry, Redo.CompressedUpkeep);
            return true;
        }

        if (!TryCompress(node, node.Count + 1, node.ValueBytes + entry.Length))
        {
            return false;
        }

        HeapOf(node) = RecordHeap.Packed(node.Count + 1, Tree.Bytes(node) + size);
        return true;
    }

    // The block's log takes the whole row, however little of it has changed.
    public override bool TryOverwrite(Node leaf, Entry entry, int changedBytes)
    {
        bool hasRoom = LogHasRoom(leaf, entry) || (TryEmptyLog(leaf) && LogHasRoom(leaf, entry));
        if (hasRoom)
        {
            AddToLog(leaf, entry, Redo.Overwrite);
        }

        return hasRoom;
    }

    public override void Remove(Node node, Entry entry)
    {
        base.Remove(node, entry);
        Log.Append(Redo.CompressedUpkeep);
    }

    public override void Create(Node node)
    {
        base.Create(node);
        BlockOf(node) = default;
    }

    // The records are removed from the old page one by one, and its block keeps their bytes.
    public override void Split(Node old, Node added)
    {
        base.Split(old, added);
        Log.Append(added.Count * Redo.CompressedUpkeep);
        Compress(added, fits: true);
        Replace(added, added.Count, added.ValueBytes);
    }

    public override bool TryJoin(Node left, Node right, Node moved)
    {
        Node target = moved == left ? right : left;
        int records = left.Count + right.Count;
        int valueBytes = left.ValueBytes + right.ValueBytes;
        if (moved.Count == 0)
        {
            BlockOf(left) = BlockOf(target);
        }
        else if (Tree.Bytes(moved) > Room(target) || ReachesPadding(target, Tree.Bytes(moved)))
        {
            return false;
        }
        else if (!TryCompress(left, records, valueBytes))
        {
            // The server reorganises the page, and tries once more.
            Compress(left, fits: false);
            return false;
        }

        PackTogether(left, right);
        return true;
    }

    private ref Block BlockOf(Node node)
    {
        Arrays.Reserve(ref _blocks, node.Page + 1);
        return ref _blocks[node.Page];
    }

    private int SlotSize(int level) =>
        level switch
        {
            > 0 => InnerSlot,
            _ => Tree.IsSecondary ? OffsetSize : RowSlot,
        };

    /// <summary>The bytes in use in a block that has just been compressed.</summary>
    private double PackedSize(int level, int records, int valueBytes) =>
        BlockHeader + _zlib.OfPage(records, valueBytes) + (records * SlotSize(level));

    private int ChangeSize(Entry entry) => ChangeHeader + Tree.KeySize + entry.Length;

    private bool ReachesPadding(Node node, double added) =>
        node.Level == 0 && node.Count > 0 && Tree.Bytes(node) + added >= Layout.PageSize - _padding.Bytes;

    private bool LogHasRoom(Node node, Entry entry)
    {
        Block block = BlockOf(node);
        int slots = (HeapOf(node).Places + 1) * SlotSize(node.Level);
        return BlockHeader + block.Stream + block.Log + ChangeSize(entry) + slots < BlockSize;
    }

    private void AddToLog(Node node, Entry entry, int upkeep)
    {
        BlockOf(node).Log += ChangeSize(entry);
        Log.Record(ChangeSize(entry) + SlotSize(node.Level) + upkeep);
    }

    /// <summary>Compresses a page again, unless that could gain nothing.</summary>
    private bool TryEmptyLog(Node node)
    {
        bool canGain = BlockOf(node).Log > 0 || HasWaste(node);
        if (!canGain || !TryCompress(node, node.Count, node.ValueBytes))
        {
            return false;
        }

        Pack(node);
        return true;
    }

    private bool TryCompress(Node node, int records, int valueBytes)
    {
        bool fits = PackedSize(node.Level, records, valueBytes) < BlockSize;
        Compress(node, fits);
        if (fits)
        {
            Replace(node, records, valueBytes);
        }

        return fits;
    }

    private void Compress(Node node, bool fits)
    {
        if (node.Level == 0)
        {
            _padding.Count(fits);
        }

        if (!_store.IsLoading)
        {
            _store.Context.Steps.Compress(Layout.PageCompression, Tree.Bytes(node));
        }
    }

    private void Replace(Node node, int records, int valueBytes)
    {
        BlockOf(node) = new Block { Stream = (int)_zlib.OfPage(records, valueBytes) };
        Log.Record((int)PackedSize(node.Level, records, valueBytes));
        _file.NoteLoggedWhole(node.Page);
    }

    /// <summary>The bytes of a block's compressed records, and of the changes that have been added since.</summary>
    private struct Block
    {
        public int Stream;
        public int Log;
    }
}
