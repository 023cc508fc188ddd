using System.Numerics;
using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Core.Stores;
using IndexSim.Core.Teaching;
using IndexSim.Models.BTrees;
using IndexSim.Models.Embedded;

namespace IndexSim.Models.Lmdb;

/// <summary>
/// LMDB's design: B+trees in a memory-mapped file, of which each commit writes the changed paths to free pages. Its
/// cache stands for the operating system's. It leaves out readers that hold old pages, duplicate keys, read-ahead, and
/// the early writes of a transaction that changes over 131,000 pages.
/// </summary>
[Component("btree-mapped", "B-trees in a memory-mapped file, copied on write at each commit, with one writer")]
public sealed record LmdbSettings : StoreSettings
{
    public LmdbSettings()
    {
        Wal = false;
        CacheShare = 0.9;
    }

    [Setting("Bytes in a page: a power of two.", Unit.Bytes, Min = 512, Max = 32 * Size.KiB)]
    public int PageSize { get; init; } = 4 * Size.KiB;

    [Setting("Bytes in a page's header: 16 in LMDB 0.9, and 24 in LMDB 1.0.", Unit.Bytes, Max = 128)]
    public int PageOverhead { get; init; } = 16;

    [Setting("Whether a row whose key is above all others starts a new leaf, and leaves the last one full.")]
    public bool Append { get; init; }

    [Setting("Whether a commit that syncs its pages then syncs the meta page, which names the roots, too.")]
    public bool SyncMeta { get; init; } = true;

    [Setting("Whether even a single table is a named database, whose root lies in a further tree. Several always are.")]
    public bool NamedDatabases { get; init; }

    internal override bool HasOneWriter => true;

    public override IEnumerable<SettingProblem> Check()
    {
        if (!BitOperations.IsPow2(PageSize))
        {
            yield return new(nameof(PageSize), $"This must be a power of two, and {PageSize} B is not.");
        }
    }

    public override EnginePlanner Planner(DataSettings data) => new LmdbPlanner(this, data);

    public override EngineTextbook Textbook() => new(Formulas);

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var environment = new LmdbEnvironment(store, this);
        var writer = new WriterLock(store.Context);
        store.Add(environment);
        store.Add(new CycleGauge(store));
        store.Add(writer);
        return spec => writer.Guard(environment.Open(spec));
    }

    private protected override IEnumerable<UnusedSettings> Unused()
    {
        yield return new("there is no log", nameof(Wal), nameof(LogRecordOverhead), nameof(LogCommitOverhead));
        foreach (UnusedSettings unused in base.Unused().Where(one => one.Properties[0] != nameof(LogRecordOverhead)))
        {
            yield return unused;
        }

        if (Sync != SyncPolicy.Commit)
        {
            yield return new("sync is not commit", nameof(SyncMeta));
        }
    }

    private IEnumerable<Formula> Formulas(FormulaContext context) =>
        new BTreeFormulas(context, PageSize, hasHeap: false)
        {
            Copies = (context.Levels.Count + 2, "(height + 2) x "),
            WriteReason =
                "A commit writes the path to its row, a page of the free list and a meta page. "
                + "The rows of one transaction share all but their leaves; indexes and overflow pages add to it.",
        }.All();
}
