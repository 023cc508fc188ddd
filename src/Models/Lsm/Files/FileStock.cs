using System.Runtime.InteropServices;
using IndexSim.Core;
using IndexSim.Core.Caching;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Files;

/// <summary>
/// Makes and deletes sorted files. Deleted ones are kept by size and reused, so a steady state allocates nothing.
/// </summary>
internal sealed class FileStock(Store store, ObsoleteFiles obsolete)
{
    private readonly Dictionary<(int SizeClass, FileKind Kind), Stack<SortedFile>> _spare = [];

    /// <summary>Null at full size, and until some file's index and filter compete for the cache.</summary>
    public MetadataCache? Metadata { get; private set; }

    public ObsoleteFiles Obsolete => obsolete;

    public SortedFile Create(
        SortedKeys source,
        int first,
        int count,
        FileSizes sizes,
        double realFiles,
        FileKind kind = FileKind.Data
    )
    {
        int size = SizeClass(count);
        if (!Spare(size, kind).TryPop(out SortedFile? file))
        {
            int capacity = (int)Math.Pow(2, (size + 1) / 2.0) + 1;
            file = new SortedFile(capacity, store.Context.Files.Create(kind), kind);
        }

        file.Count = 0;
        file.Append(source, first, count);

        file.Seal(store.Cache.NewIds(), sizes, realFiles);
        return file;
    }

    /// <summary>A file has entered a level.</summary>
    public void Open(SortedFile file, bool pinsMetadata)
    {
        file.PinsMetadata = pinsMetadata;
        file.WastedSeeks = 0;
        if (!pinsMetadata)
        {
            Metadata ??= store.Miniature.MetadataBeside(store.Cache);
        }

        Hold(file, 1);
    }

    public void Close(SortedFile file) => Hold(file, -1);

    /// <summary>Its blocks stay in the cache until they are evicted, as in RocksDB.</summary>
    public void Delete(SortedFile file)
    {
        store.Context.Space.Add(-file.Bytes);
        file.File = obsolete.Delete(file.File, file.Number, file.Kind);
        for (int item = 0; item < 2 * file.Parts; item++)
        {
            Metadata?.Drop(file.MetadataFrames[item], file.MetadataId(item));
        }

        file.Stamp++;
        Spare(SizeClass(file.Count), file.Kind).Push(file);
    }

    // Sizes a factor of the square root of two apart, which wastes a fifth of the memory on average.
    private static int SizeClass(int count) => (int)(2 * Math.Log2(count));

    private Stack<SortedFile> Spare(int sizeClass, FileKind kind) =>
        CollectionsMarshal.GetValueRefOrAddDefault(_spare, (sizeClass, kind), out _) ??= new Stack<SortedFile>();

    private void Hold(SortedFile file, int sign)
    {
        if (!file.PinsMetadata)
        {
            return;
        }

        store.Context.Memory.Add(MemoryUse.Indexes, sign * file.Sizes.Index);
        store.Context.Memory.Add(MemoryUse.Filters, sign * file.Sizes.Filter);
    }
}
