using IndexSim.Core;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Silt;

/// <summary>
/// A partition's oldest rows, packed in one file in the order of their hashes. The arrays are in key order, which finds
/// the same rows; a row's place in the file is taken from its hash.
/// </summary>
internal sealed class SortedStore(IFile file) : SortedKeys(0)
{
    public IFile File => file;

    public long Bytes { get; private set; }

    public void Add(long key, Entry entry, int bytes)
    {
        Insert(Count, key, entry);
        Bytes += bytes;
    }

    public void Clear()
    {
        file.Truncate();
        Count = 0;
        Bytes = 0;
    }
}
