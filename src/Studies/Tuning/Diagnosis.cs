using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Studies.Running;
using IndexSim.Workloads;

namespace IndexSim.Studies.Tuning;

public enum ResourceKind
{
    Processor,
    Storage,

    /// <summary>One of its pools of background threads, or a lock.</summary>
    Engine,
}

/// <summary>A table's shares of the cache's misses and of the bytes that the application writes.</summary>
public sealed record TableLoad(string Name, double Reads, double Writes);

/// <summary>What limits an engine.</summary>
/// <param name="Resource">The busiest one, by its name under <c>utilisation</c>; null in count mode.</param>
/// <param name="Kind">What that is a part of.</param>
/// <param name="Tables">If there are several, from the busiest down. In RocksDB each is a column family.</param>
public sealed record Diagnosis(string? Resource, ResourceKind Kind, IReadOnlyList<TableLoad> Tables)
{
    internal static Diagnosis Of(CaseSpec spec, PhaseResult phase)
    {
        // A log's thread is busy all the time at quite modest rates, and then serves more commits with each sync.
        IReadOnlyDictionary<string, double> loads = Metric.Utilisation.In(phase.Metrics);
        string? busiest = loads.Keys.Where(name => name != "logWriter").MaxBy(name => loads[name]);
        string? resource = phase.Bottleneck is { } limit && loads.ContainsKey(limit) ? limit : busiest;
        ResourceKind kind = resource switch
        {
            "cpu" => ResourceKind.Processor,
            not null when spec.DeviceParts().Contains(resource) => ResourceKind.Storage,
            _ => ResourceKind.Engine,
        };
        return new Diagnosis(resource, kind, [.. TablesOf(spec, phase)]);
    }

    /// <inheritdoc cref="Tables"/>
    internal static IEnumerable<TableLoad> TablesOf(CaseSpec spec, PhaseResult phase)
    {
        if (spec.Phases[^1].Workload is not TransactionsSettings { Tables.Count: > 1 } workload)
        {
            return [];
        }

        double RowsWritten(TableSettings table) =>
            workload.Transactions.Sum(transaction =>
                transaction.Weight
                * transaction
                    .Statements.Where(statement => statement.Do is not (Verb.Get or Verb.Scan or Verb.Delete))
                    .Where(statement => (statement.Table ?? workload.Tables[0].Name) == table.Name)
                    .Sum(statement => statement.Times)
            );
        double Written(TableSettings table) =>
            RowsWritten(table) * ((table.KeySize ?? spec.Data.KeySize) + (table.ValueSize ?? spec.Data.ValueSize));
        double Missed(TableSettings table) => phase[Metric.ReadsByTable[MetricFamily.MemberFor(table.Name)]] ?? 0;
        double Share(Func<TableSettings, double> load, TableSettings table) =>
            load(table) > 0 ? load(table) / workload.Tables.Sum(load) : 0;
        return workload
            .Tables.Select(table => new TableLoad(table.Name, Share(Missed, table), Share(Written, table)))
            .OrderByDescending(one => one.Reads + one.Writes);
    }
}
