using System.Text.Json.Nodes;
using IndexSim.Core.Metrics;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Monitoring;

/// <summary>Writes an observed server's tables and traffic as the sections <c>data</c> and <c>workload</c>.</summary>
internal static class TwinWorkload
{
    // Assumed to be enough that an arrival waits for the hardware, and not for a connection.
    private const int Clients = 64;

    // Assumed: the database may grow by this share while it is measured, and still be the one that was observed.
    private const double MostGrowth = 0.05;

    public static JsonObject Data(Observation server) =>
        new() { ["rows"] = (long)server.Tables.Sum(table => table.Rows) };

    /// <summary>Null if a run of the usual length, which is up to two operations a row, adds few enough rows.</summary>
    public static JsonObject? Run(Observation server)
    {
        // Assumed to be enough for percentiles, in however small a database.
        const double FewestOperations = 50_000;
        double bytesAdded = server.Tables.Sum(table => table.Traffic.Inserts * table.Bytes / table.Rows);
        double operations = Math.Max(FewestOperations, MostGrowth * server.Bytes / bytesAdded * server.Operations);
        return operations < 2 * server.Tables.Sum(table => table.Rows)
            ? new JsonObject { ["operations"] = (long)Figures.Round(operations) }
            : null;
    }

    public static JsonObject Workload(Observation server)
    {
        double rows = server.Tables.Sum(table => table.Rows);
        var workload = new JsonObject { ["type"] = "transactions" };
        if (server.Operations > 0)
        {
            workload["rate"] = Figures.Round(server.Operations);
            workload["clients"] = Clients;
        }

        double writes = server.Tables.Sum(table => table.Traffic.Writes);
        if (Math.Round(writes / server.Commits ?? 0) is > 1 and <= 1e6 and var perCommit)
        {
            workload["rowsPerTransaction"] = (int)perCommit;
        }

        workload["tables"] = new JsonArray([.. server.Tables.Select(table => Table(table, rows))]);
        IEnumerable<JsonObject> transactions =
            server.Operations > 0
                ? server.Tables.SelectMany(Calls)
                : server.Tables.Select(table => Call(table, "get", table.Rows / rows));
        workload["transactions"] = new JsonArray([.. transactions]);
        return workload;
    }

    private static JsonObject Table(ObservedTable table, double allRows)
    {
        (string Key, JsonNode? Value)[] keys =
        [
            ("name", table.Name),
            ("rows", Math.Max(1e-9, Figures.Round(table.Rows / allRows))),
            ("keySize", table.KeySize),
            ("valueSize", table.ValueSize),
            ("primaryKey", table.HasPrimaryKey ? null : false),
            ("heapFill", Figures.Round(table.HeapFill)),
            ("compressesTo", Figures.Round(table.CompressesTo)),
            ("indexedUpdates", table.Indexes.Count > 0 ? Figures.Round(table.IndexedUpdates) : null),
            ("indexes", table.Indexes.Count > 0 ? new JsonArray([.. table.Indexes.Select(Index)]) : null),
        ];
        return new JsonObject(
            keys.Where(one => one.Value is not null).Select(one => KeyValuePair.Create(one.Key, one.Value))
        );
    }

    private static JsonObject Index(ObservedIndex index) =>
        new() { ["name"] = index.Name, ["keySize"] = index.KeySize };

    // Each call is an operation of its own, whose weight is its rate.
    private static IEnumerable<JsonObject> Calls(ObservedTable table)
    {
        Traffic traffic = table.Traffic;
        JsonObject[] calls =
        [
            .. ReadsOf(table, traffic.ByKey, index: null),
            .. table.Indexes.SelectMany(index => ReadsOf(table, traffic.ByIndex.Times(index.Share), index.Name)),
            Call(table, "update", traffic.Updates),
            Call(table, "put", traffic.Puts),
            Call(table, "insert", traffic.Inserts),
            Call(table, "delete", traffic.Deletes),
            Call(table, "replace", traffic.Replaces),
        ];
        return calls.Where(call => (double)call["weight"]! > 0);
    }

    private static JsonObject[] ReadsOf(ObservedTable table, Reads reads, string? index) =>
        [Call(table, "get", reads.Gets, index), Call(table, "scan", reads.Scans, index, reads.ScanLength)];

    private static JsonObject Call(
        ObservedTable table,
        string verb,
        double rate,
        string? index = null,
        int? length = null
    )
    {
        var statement = new JsonObject { ["do"] = verb, ["table"] = table.Name };
        if (index is not null)
        {
            statement["index"] = index;
        }

        if (length is not null)
        {
            statement["length"] = length;
        }

        string name = index is null ? $"{verb} {table.Name}" : $"{verb} {table.Name} by {index}";
        return new JsonObject
        {
            ["name"] = MetricFamily.MemberFor(name),
            ["weight"] = Figures.Round(rate),
            ["statements"] = new JsonArray(statement),
        };
    }
}
