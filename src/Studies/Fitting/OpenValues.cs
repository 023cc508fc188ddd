using IndexSim.Core;
using IndexSim.Studies.Reading;
using IndexSim.Workloads;
using IndexSim.Workloads.Transactions;

namespace IndexSim.Studies.Fitting;

/// <summary>What a scenario leaves unsaid, of the things that a fit may infer.</summary>
internal sealed class OpenValues
{
    // Assumed, for steering, if no page was missed to show its size.
    private const double UsualPage = 8 * Size.KiB;

    // Assumed: the skew of a table that is smaller than this share of the cache shows in no counter.
    private const double NegligibleShare = 0.02;

    private readonly Study _study;
    private readonly double _pageSize;
    private readonly double _stay;

    /// <param name="study">The scenario, before it is fitted.</param>
    /// <param name="root">The same, as it was written.</param>
    /// <param name="pageSize">The bytes that one miss reads, if that is known.</param>
    /// <param name="misses">The misses for each operation that the fit is likely to end with.</param>
    public OpenValues(Study study, Node root, double? pageSize, double misses)
    {
        _study = study;
        _pageSize = pageSize ?? UsualPage;
        Scenario scenario = study.Scenario;
        Cache = scenario.Host.CacheFor(scenario.Engines[0].Settings, scenario.Data);
        double cachedPages = Cache / _pageSize;
        _stay = Math.Max(1, cachedPages) / Math.Max(misses, 1e-9);

        // A named benchmark's tables are its own, and only what it leaves to the whole workload is open.
        var ownTables = root["workload"]?["tables"] is null ? null : scenario.Workload.Settings as TransactionsSettings;
        IEnumerable<SkewedTable> tables = ownTables?.Tables.Select(table => Skew(ownTables, table)) ?? WholeWorkload();
        double fewestPages = NegligibleShare * Math.Min(cachedPages, scenario.Data.Bytes / _pageSize);
        bool Matters(SkewedTable table) =>
            table.Reads + table.Changes > 0 && table.Rows / table.RowsPerPage > fewestPages;
        Tables = [.. tables.Where(table => !table.IsStated && Matters(table))];
        Updated = [.. ownTables?.Tables.Where(table => PerOperation(ownTables, table, Verb.Update) > 0) ?? []];
        UpdatesPerOperation = Updated.Sum(table => PerOperation(ownTables!, table, Verb.Update));
        MeanUpdated =
            Updated.Sum(table => PerOperation(ownTables!, table, Verb.Update) * ValueSizeOf(table))
            / UpdatesPerOperation;
        IndexedInserts =
        [
            .. ownTables?.Tables.Where(table =>
                table is { Indexes.Count: > 0, AscendingInserts: null }
                && PerOperation(ownTables, table, Verb.Insert) > 0
            )
                ?? [],
        ];
        OwnWrites =
        [
            .. ownTables?.Tables.Where(table => table.Writes == new SkewSettings()).Select(table => table.Name) ?? [],
        ];
    }

    /// <summary>The scenario's own size of cache.</summary>
    public long Cache { get; }

    /// <summary>The tables whose skew is open.</summary>
    public IReadOnlyList<SkewedTable> Tables { get; }

    /// <summary>The names of those whose writes may be given another skew than their reads.</summary>
    public HashSet<string> OwnWrites { get; }

    /// <summary>The tables that are updated, whatever is stated of them.</summary>
    public IReadOnlyList<TableSettings> Updated { get; }

    /// <summary>The tables that get new index entries, of which it is not stated where they go.</summary>
    public IReadOnlyList<TableSettings> IndexedInserts { get; }

    public double UpdatesPerOperation { get; }

    /// <summary>The mean size of the values that are updated.</summary>
    public double MeanUpdated { get; }

    public bool IsSpeedOpen => !_study.IsStated("host.cpu.speed");

    public int ValueSizeOf(TableSettings table) => table.ValueSize ?? _study.Scenario.Data.ValueSize;

    private static double PerOperation(TransactionsSettings workload, TableSettings table, params Verb[] verbs)
    {
        double CallsIn(TransactionSettings transaction) =>
            transaction
                .Statements.Where(one => (one.Table ?? workload.Tables[0].Name) == table.Name)
                .Where(one => verbs.Contains(one.Do) && one.Rows == RowChoice.Random)
                .Sum(one => one.Times);
        return workload.Transactions.Sum(one => one.Weight * CallsIn(one))
            / workload.Transactions.Sum(one => one.Weight);
    }

    private SkewSettings StatedOfWorkload()
    {
        SkewSettings all = _study.Scenario.Workload.Settings switch
        {
            MixSettings mix => new()
            {
                Distribution = mix.Distribution,
                Theta = mix.Theta,
                HotRows = mix.HotRows,
                HotOperations = mix.HotOperations,
            },
            TransactionsSettings sql => new()
            {
                Distribution = sql.Distribution,
                Theta = sql.Theta,
                HotRows = sql.HotRows,
                HotOperations = sql.HotOperations,
            },
            _ => new(),
        };
        bool Has(string key) => _study.IsStated($"workload.{key}");
        return new SkewSettings
        {
            Distribution = Has("distribution") ? all.Distribution : null,
            Theta = Has("theta") ? all.Theta : null,
            HotRows = Has("hotRows") ? all.HotRows : null,
            HotOperations = Has("hotOperations") ? all.HotOperations : null,
        };
    }

    private SkewedTable[] WholeWorkload()
    {
        WorkloadSettings workload = _study.Scenario.Workload.Settings;
        DataSettings data = _study.Scenario.Data;
        WorkloadProfile profile = workload.Profile();
        double changes = profile.Overwrites + profile.Deletes;
        double reads = Math.Max(0, profile.Calls - profile.Writes);
        SkewedTable whole = Table(null, StatedOfWorkload(), data.Rows, data.Bytes / data.Rows, reads, changes);
        return workload is MixSettings or TransactionsSettings ? [whole with { Grows = profile.Inserts > 0 }] : [];
    }

    private SkewedTable Skew(TransactionsSettings workload, TableSettings table)
    {
        DataSettings data = _study.Scenario.Data;
        SkewSettings outer = StatedOfWorkload();
        var stated = new SkewSettings
        {
            Distribution = table.Skew.Distribution ?? outer.Distribution,
            Theta = table.Skew.Theta ?? outer.Theta,
            HotRows = table.Skew.HotRows ?? outer.HotRows,
            HotOperations = table.Skew.HotOperations ?? outer.HotOperations,
        };
        double rowSize = ((table.KeySize ?? data.KeySize) + ValueSizeOf(table)) * (table.CompressesTo ?? 1);
        double reads = PerOperation(workload, table, Verb.Get, Verb.Scan);
        double changes = PerOperation(workload, table, Verb.Update, Verb.Put, Verb.Delete, Verb.Replace);
        return Table(table.Name, stated, data.Rows * table.Rows, rowSize, reads, changes) with
        {
            Grows = PerOperation(workload, table, Verb.Insert) > 0,
        };
    }

    private SkewedTable Table(
        string? name,
        SkewSettings stated,
        double rows,
        double rowSize,
        double reads,
        double changes
    ) =>
        new(name, stated, Math.Max(2, rows), Math.Clamp(_pageSize / rowSize, 1, Math.Max(1, rows)))
        {
            Reads = reads,
            Changes = changes,
            Accesses = (reads + changes) * _stay,
            IsInOrder = _study.Scenario.Data.LoadOrder != LoadOrder.Random,
        };
}
