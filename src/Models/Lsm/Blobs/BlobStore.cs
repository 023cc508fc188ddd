using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Blobs;

/// <summary>
/// One tree's blob files. There is no collector of their own: a compaction copies a surviving key's blob if it lies in
/// one of the oldest files. A blob is garbage once no file of the tree refers to it, and a blob file goes when all of
/// it is.
/// </summary>
internal sealed class BlobStore(
    Store store,
    ObsoleteFiles obsolete,
    BlobSettings settings,
    LsmMiniature miniature,
    int keySize
)
{
    /// <summary>From RocksDB's blob_log_format.h: two lengths, an expiry and two checksums.</summary>
    public const int RecordHeader = 32;

    /// <summary>A type, a codec, and a file number, an offset and a size as varints.</summary>
    public const int ReferenceSize = 9;

    // A file's blobs lie anywhere, so each is prefetched this many entries before its turn.
    private const int PrefetchDistance = 16;

    private static readonly Comparison<BlobFile> OldestFirst = (a, b) => a.Number.CompareTo(b.Number);
    private static readonly Comparer<BlobFile> ByAge = Comparer<BlobFile>.Create(OldestFirst);

    private readonly ScaledBytes _fileSize = miniature.Shrink(settings.BlobFileSize);
    private readonly Stack<uint> _freeBlobs = new();
    private readonly Stack<BlobFile> _spareFiles = new();

    // Oldest first.
    private readonly List<BlobFile> _files = [];

    // Those that the job which is being planned copies blobs from.
    private readonly List<BlobFile> _copiedFrom = [];
    private Blob[] _blobs = [];
    private uint _blobCount;

    public int StoredSize(int valueSize) => valueSize >= settings.MinBlobSize ? ReferenceSize : valueSize;

    /// <summary>The value that an entry stands for. Blobs are not cached.</summary>
    public Entry Resolve(Entry entry)
    {
        if (entry.Kind != EntryKind.Reference)
        {
            return entry;
        }

        Blob blob = _blobs[entry.Tag];
        store.Context.Steps.Miss(Bytes(blob.Value));
        blob.File.File.Read(blob.Offset, Bytes(blob.Value));
        store.Context.Steps.Decompress(settings.BlobCompression, blob.Value.Length);
        return blob.Value;
    }

    /// <summary>
    /// Moves a job's large values to new blob files, and with them the blobs that GC calls for. Adds that IO to the
    /// job.
    /// </summary>
    public void Extract(SortedKeys output, Compaction job)
    {
        int oldFiles = settings.BlobGc ? (int)(settings.BlobGcAge * _files.Count) : 0;
        long cutoff = oldFiles == 0 ? -1 : _files[oldFiles - 1].Number;
        int firstNew = _files.Count;
        Span<Entry> entries = output.Entries.AsSpan(0, output.Count);
        for (int place = 0; place < entries.Length; place++)
        {
            PrefetchBlob(entries, place + PrefetchDistance);
            ref Entry entry = ref entries[place];
            if (entry.Kind == EntryKind.Value && entry.Length >= settings.MinBlobSize)
            {
                entry = Add(entry, firstNew);
            }
            else if (entry.Kind == EntryKind.Reference && _blobs[entry.Tag].FileNumber <= cutoff)
            {
                Blob blob = _blobs[entry.Tag];
                if (blob.File.BytesToCopy == 0)
                {
                    _copiedFrom.Add(blob.File);
                }

                blob.File.BytesToCopy += Bytes(blob.Value);
                entry = Add(blob.Value, firstNew);
            }

            if (entry.Kind == EntryKind.Reference)
            {
                _blobs[entry.Tag].References++;
            }
        }

        AddTransfers(job, firstNew);
    }

    /// <summary>A file of the tree has been deleted.</summary>
    public void Release(SortedFile deleted)
    {
        Span<Entry> entries = deleted.Entries.AsSpan(0, deleted.Count);
        for (int place = 0; place < entries.Length; place++)
        {
            PrefetchBlob(entries, place + PrefetchDistance);
            if (entries[place].Kind == EntryKind.Reference)
            {
                DropReference(entries[place].Tag);
            }
        }
    }

    public LevelShape Describe() => new("blobs", _files.Count, miniature.AtFullSize(_files.Total(file => file.Size)));

    private double Ratio => store.Context.Data.ShareLeftBy(settings.BlobCompression);

    private long Uncompressed(long bytes) => (long)(bytes / Ratio);

    private int Bytes(Entry value) => RecordHeader + keySize + (int)(value.Length * Ratio);

    private void PrefetchBlob(ReadOnlySpan<Entry> entries, int place)
    {
        if (place < entries.Length)
        {
            Prefetch.Item(_blobs, entries[place].Tag);
        }
    }

    private void AddTransfers(Compaction job, int firstNew)
    {
        Codec codec = settings.BlobCompression;
        _copiedFrom.Sort(OldestFirst);
        foreach (BlobFile file in _copiedFrom)
        {
            job.Io.Reads.Add(new Transfer(file.File, file.BytesToCopy, Uncompressed(file.BytesToCopy), codec));
            file.BytesToCopy = 0;
        }

        _copiedFrom.Clear();

        Cause cause = job.IsFlush ? Cause.ValueLog : Cause.LogGc;
        for (int i = firstNew; i < _files.Count; i++)
        {
            BlobFile file = _files[i];
            job.Io.Writes.Add(new Transfer(file.File, file.Bytes, Uncompressed(file.Bytes), codec, cause));
        }
    }

    private void DropReference(uint id)
    {
        ref Blob blob = ref _blobs[id];
        blob.References--;
        if (blob.References != 0)
        {
            return;
        }

        _freeBlobs.Push(id);
        BlobFile file = blob.File;
        file.LiveBlobs--;
        if (file.LiveBlobs == 0)
        {
            store.Context.Space.Add(-file.Bytes);
            file.File = obsolete.Delete(file.File, file.Number);
            _files.RemoveAt(_files.BinarySearch(file, ByAge));
            _spareFiles.Push(file);
        }
    }

    private void OpenFile()
    {
        BlobFile file = _spareFiles.TryPop(out BlobFile? spare) ? spare : new BlobFile(store.Context.Files.Create());
        file.Number = obsolete.NumberFile();
        file.Bytes = 0;
        _files.Add(file);
    }

    private Entry Add(Entry value, int firstNew)
    {
        if (_files.Count == firstNew || _files[^1].Size >= _fileSize)
        {
            OpenFile();
        }

        if (!_freeBlobs.TryPop(out uint id))
        {
            id = _blobCount++;
            Arrays.Reserve(ref _blobs, (int)_blobCount);
        }

        BlobFile file = _files[^1];
        _blobs[id] = new Blob
        {
            File = file,
            FileNumber = file.Number,
            Offset = file.Bytes,
            Value = value,
        };
        file.Bytes += Bytes(value);
        file.LiveBlobs++;
        return new Entry(ReferenceSize, id, EntryKind.Reference);
    }

    private struct Blob
    {
        public BlobFile File;

        // Every compaction asks this of every blob, so it is kept at hand.
        public long FileNumber;
        public long Offset;
        public Entry Value;
        public int References;
    }

    private sealed class BlobFile(IFile file)
    {
        public IFile File { get; set; } = file;

        public long Number { get; set; }

        public long Bytes { get; set; }

        public ScaledBytes Size => new(Bytes);

        public int LiveBlobs { get; set; }

        public long BytesToCopy { get; set; }
    }
}
