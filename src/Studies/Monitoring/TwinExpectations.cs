using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Monitoring;

/// <summary>Writes what a server was seen to do as the section <c>expect</c>, for each of its operations.</summary>
internal sealed class TwinExpectations(Observation server)
{
    // The two halves of a minute on a steady server have differed by about this much.
    private const double Tolerance = 0.1;

    // Assumed. A part of a total is noisier than the whole, and the model knows less about it.
    private const double ClueTolerance = 0.2;

    // Assumed: fewer misses than this for each operation make no difference to any device.
    private const double NegligibleMisses = 0.002;

    // Assumed: a table or an index with less than this share of all the misses is only held below it.
    private const double NegligibleShare = 0.02;

    // Less than a log record for each operation.
    private const double NegligibleBytes = 10;

    private double Floor => Math.Max(NegligibleMisses, NegligibleShare * (server.Misses ?? 0) / server.Operations);

    public IEnumerable<JsonObject> All(double? busyCores)
    {
        JsonObject?[] all =
        [
            Misses(),
            BytesWritten(),
            Observed(Metric.PageWritesPerOp, server.PageWrites, NegligibleMisses),
            Clue(Metric.WrittenPerOp[Names.Camel(nameof(Cause.Wal))], server.LogBytes, NegligibleBytes),
            Clue(Metric.CpuPerOp, busyCores, floor: 0),
            Entry(Metric.DatabaseSize, "clue", ("value", Figures.Round(server.Bytes)), ("within", ClueTolerance)),
            .. server.IsCacheFilling ? [] : server.Tables.SelectMany(OfTable),
        ];
        return all.OfType<JsonObject>();
    }

    /// <summary>
    /// What holds of this server whatever its traffic, if it is seen a second time with another cache.
    /// </summary>
    public IEnumerable<JsonObject> AtCache(long cache)
    {
        if (Misses() is { } misses)
        {
            misses["cache"] = Quantity.WriteSize(cache);
            yield return misses;
        }
    }

    private static JsonObject Entry(Metric metric, string role, params (string Key, double Value)[] figures)
    {
        var entry = new JsonObject { ["metric"] = metric.Name };
        foreach ((string key, double value) in figures)
        {
            entry[key] = Figures.Round(value);
        }

        entry["role"] = role;
        return entry;
    }

    // A full cache will miss less than one that is filling.
    private JsonObject? Misses() =>
        server is { IsCacheFilling: true, Misses: { } misses }
            ? Entry(Metric.ReadsPerOp, "observed", ("max", Math.Max(NegligibleMisses, misses / server.Operations)))
            : Observed(Metric.ReadsPerOp, server.Misses, NegligibleMisses);

    private JsonObject? BytesWritten() =>
        server is { PageWrites: not null, BytesWritten: { } bytes }
            ? Entry(Metric.BytesWrittenPerOp, "observed", ("min", (1 - Tolerance) * bytes / server.Operations))
            : Observed(Metric.BytesWrittenPerOp, server.BytesWritten, NegligibleBytes);

    private IEnumerable<JsonObject?> OfTable(ObservedTable table)
    {
        string name = MetricFamily.MemberFor(table.Name);
        if (table.Traffic.Operations > table.Traffic.Inserts)
        {
            yield return Clue(Metric.ReadsByTable[name], table.Misses, Floor);
            yield return Clue(Metric.IndexReadsByTable[name], table.IndexMisses, Floor);
        }
    }

    private JsonObject? Observed(Metric metric, double? rate, double floor) =>
        PerOperation(metric, rate, floor, "observed", Tolerance);

    private JsonObject? Clue(Metric metric, double? rate, double floor) =>
        PerOperation(metric, rate, floor, "clue", ClueTolerance);

    private JsonObject? PerOperation(Metric metric, double? rate, double floor, string role, double tolerance) =>
        (rate / server.Operations) switch
        {
            null => null,
            var figure when figure <= floor => Entry(metric, role, ("max", floor)),
            var figure => Entry(metric, role, ("value", figure.Value), ("within", tolerance)),
        };
}
