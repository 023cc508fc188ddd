using IndexSim.Core.Stores;

namespace IndexSim.Core;

/// <summary>An ordinary, synchronous map from keys to entries that notes its costs in <see cref="Steps"/>.</summary>
public interface IIndex
{
    bool Get(long key, out Entry entry);

    void Put(long key, Entry entry);

    /// <summary>Puts a key that should be new, which an engine with unique keys has to check.</summary>
    void Insert(long key, Entry entry) => Put(key, entry);

    void Delete(long key);

    /// <summary>
    /// Starts a scan at the first key that is not below <paramref name="key"/>. A write ends the scan.
    /// </summary>
    void Seek(long key);

    /// <summary>
    /// Starts a scan that the caller will end after the keys from <paramref name="first"/> to <paramref name="last"/>,
    /// which share a prefix.
    /// </summary>
    void SeekInPrefix(long key, long first, long last) => Seek(key);

    bool Next(out long key, out Entry entry);

    /// <summary>
    /// Says which calls are likely to come next, so that the index may <see cref="Prefetch"/> what they will need. This
    /// only speeds the simulator up: it must change nothing and note no cost.
    /// </summary>
    /// <returns>Whether that was of any use. If not, the index is told less often.</returns>
    bool Expect(Span<UpcomingCall> calls) => false;

    /// <summary>The index as it stands, at full size.</summary>
    IndexShape Describe();

    /// <summary>
    /// Costs that the index counts for itself. Each becomes a metric: how much it rose in a phase, over how much its
    /// count did.
    /// </summary>
    IEnumerable<RunningTotal> Totals() => [];

    /// <summary>Every key where it lies, for an index of a few dozen.</summary>
    IReadOnlyList<PictureRow> Draw() => [];
}

/// <summary>An index to open. A secondary index's keys end with the primary key, and its entries are empty.</summary>
/// <param name="Name">A label for messages.</param>
/// <param name="KeySize">Bytes in a key.</param>
/// <param name="ValueSize">Bytes in a typical value.</param>
/// <param name="LiveRows">How many keys exist, which a real engine with blind writes can only estimate.</param>
/// <param name="PrimaryKeySize">
/// For a secondary index, how many of the key's bytes are the primary key; otherwise 0.
/// </param>
public sealed record IndexSpec(string Name, int KeySize, int ValueSize, Func<long> LiveRows, int PrimaryKeySize = 0)
{
    /// <summary>Bytes in the largest value.</summary>
    public int LargestValue { get; init; } = ValueSize;

    /// <summary>The share of its entries that a codec leaves, if that is not the data's own.</summary>
    public double? CompressesTo { get; init; }

    /// <summary>Whether the schema lets an engine that compresses table by table compress this one.</summary>
    public bool IsCompressible { get; init; } = true;

    /// <summary>Whether it is there during the load, even in an engine that would build it afterwards.</summary>
    public bool IsLoadedWithRows { get; init; }

    /// <summary>Whether the schema declares this primary key. A heap keeps no index for a table without one.</summary>
    public bool IsDeclared { get; init; } = true;

    /// <summary>Whether rows can have the same value in the columns of this secondary index.</summary>
    public bool HasRepeatedKeys { get; init; }

    /// <summary>How many adjacent bytes of a value an update changes, if it does not replace them all.</summary>
    public int? BytesUpdated { get; init; }

    /// <summary>How full inserts make a page of its heap, if the schema says.</summary>
    public double? HeapFill { get; init; }

    /// <summary>The column family that the schema puts it in.</summary>
    public string Family { get; init; } = "default";

    /// <summary>
    /// The slots of its keys stay below this. A schema of many indexes gives each fewer, so that all fit in one family.
    /// </summary>
    public long Slots { get; init; } = Key.Slots;

    public bool IsSecondary => PrimaryKeySize > 0;
}

/// <summary>An index's shape at full size.</summary>
/// <param name="CacheNeeded">The bytes that must be in memory for a get to read storage at most once.</param>
/// <param name="Structure">Figures such as height, by their names in a result.</param>
/// <param name="Levels">The tree from the top down.</param>
public sealed record IndexShape(
    double CacheNeeded,
    IReadOnlyDictionary<string, double> Structure,
    IReadOnlyList<LevelShape> Levels
);

public sealed record RunningTotal(string Metric, double Total, double Count);

/// <summary>One level of a tree: how many pages or files it has, and their bytes.</summary>
public sealed record LevelShape(string Name, double Count, double Bytes);
