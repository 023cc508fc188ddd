using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Studies.Importing;
using IndexSim.Studies.Monitoring.Hosts;
using IndexSim.Studies.Monitoring.MySql;
using IndexSim.Studies.Monitoring.Postgres;
using IndexSim.Studies.Monitoring.Rocks;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Monitoring;

/// <summary>
/// Builds the scenario of a running server from its monitoring output. No file's name or path goes into it, since those
/// often name a host.
/// </summary>
internal sealed class TwinImport
{
    private readonly ServerCapture _main;
    private readonly ServerCapture[] _others;
    private readonly ImportReport _report;

    private TwinImport(ServerCapture main, ServerCapture[] others, ImportReport report)
    {
        _main = main;
        _others = others;
        _report = report;
        Server = main.Server! with { Tables = Tables(main) };
    }

    public Observation Server { get; }

    /// <summary>
    /// Null if the files give only settings, as the LOGs of two RocksDB databases or of an idle one do.
    /// </summary>
    /// <exception cref="InputException">The files are not of one busy server, or one cannot be read.</exception>
    public static TwinImport? From(IReadOnlyList<SourceFile> files, ImportReport report)
    {
        if (files.All(file => file.CountersOf is null))
        {
            return null;
        }

        SourceFile[][] groups = ByCapture(files);
        bool isRocksDb = files.All(file => file.CountersOf is null or ImportKind.RocksDbOptions);
        var account = new ImportReport();
        try
        {
            ServerCapture main = ServerCapture.Of(groups[0], account);
            if (main.Server is null)
            {
                report.Notes.Add(account.Notes[^1]);
                return null;
            }

            ServerCapture[] others = [.. groups.Skip(1).Select(group => Other(group, main, account))];
            report.Add(account);
            return new TwinImport(main, others, report);
        }
        catch (InputException refusal) when (isRocksDb)
        {
            // Such files can still be compared as engines.
            report.Notes.Add($"{refusal.Message} Only their options are read.");
            return null;
        }
    }

    public Node Sections(HostImport host)
    {
        var json = new JsonObject
        {
            ["description"] = Description(),
            ["data"] = TwinWorkload.Data(Server),
            ["workload"] = TwinWorkload.Workload(Server),
        };
        if (TwinWorkload.Run(Server) is { } run)
        {
            json["run"] = run;
        }

        if (_main.Cache is { } cache && cache != ServerCapture.CacheOf(_main.Engine))
        {
            json["host"] = new JsonObject { ["cache"] = cache };
        }

        Node engine = WithoutNames(_main.Engine);
        if (!Server.CountsLogPadding)
        {
            engine = engine.With("countsLogPadding", Node.From(false, _main.Origin));
        }

        // InnoDB's purge starts once a second.
        double changes = Math.Round(Server.Tables.Sum(table => table.Traffic.Writes));
        if (changes > 0 && engine["type"]!.Text is "innodb" or "mysql-8")
        {
            engine = engine.With("purgeBatch", Node.From(Math.Min(changes, 1e6), _main.Origin));
        }

        return Node.From(json, _main.Origin)
            .With("engines", Node.List([engine], _main.Origin))
            .Merge(Expectations(host));
    }

    // Folders that each hold settings and counters are captures of their own. Otherwise all the files make one.
    private static SourceFile[][] ByCapture(IReadOnlyList<SourceFile> files)
    {
        static bool HasTraffic(SourceFile file) =>
            DumpReader.IsIn(file) || GlobalStatus.IsIn(file) || file.Listings.Any(StatView.Tables.Is);
        static int Snapshots(SourceFile file) =>
            DumpReader.IsIn(file) ? 2 : GlobalStatus.In(file).Count() + file.Listings.Count(StatView.Tables.Is);

        SourceFile[][] folders = [.. files.GroupBy(file => file.Folder).Select(folder => folder.ToArray())];
        SourceFile[][] whole = [.. folders.Where(folder => folder.Where(HasTraffic).Sum(Snapshots) > 1)];
        return whole.Length > 1
            ? whole
            :
            [
                [.. files],
            ];
    }

    private static ServerCapture Other(SourceFile[] files, ServerCapture main, ImportReport report)
    {
        ServerCapture other = ServerCapture.Of(files, new ImportReport());
        static IEnumerable<string> Names(ServerCapture one) => one.Server?.Tables.Select(table => table.Name) ?? [];

        // Assumed: a server grows by less than this between two captures.
        const double MostGrowth = 1.5;
        bool hasSameTables = 2 * Names(other).Intersect(Names(main)).Count() > Names(main).Count();
        if (!hasSameTables || other.Server!.Bytes / main.Server!.Bytes is not (> 1 / MostGrowth and < MostGrowth))
        {
            throw ServerCapture.TwoServers(other.Origin, $"its tables are not those of {main.Origin}");
        }

        if (other.Cache is null || other.Cache == main.Cache)
        {
            throw new InputException(
                other.Origin,
                $"This is a second capture with the same cache as {main.Origin}, or one of another server. "
                    + "Only a capture at another size of cache adds anything."
            );
        }

        string state = other.Server.IsCacheFilling ? ", which was still filling" : "";
        report.Used.Add(
            $"{other.Origin}: "
                + $"{other.Server.Misses:N0} misses a second with a cache of {Size.Text(other.Cache.Value)}{state}"
        );
        return other;
    }

    // The binary log's setting is the name of its files, which is usually the host's.
    private static Node WithoutNames(Node engine) =>
        engine["options"] is { } options && options["log_bin"] is { } log && !MySqlVariables.IsOff(log.Text)
            ? engine.With("options", options.With("log_bin", Node.String("ON", log.Origin)))
            : engine;

    private ObservedTable[] Tables(ServerCapture main)
    {
        IReadOnlyList<ObservedTable> all = main.Server!.Tables;

        // A column family has options of its own, which go by its name.
        bool canJoin = main.Engine["options"]?[Options.FamilyOptions.Key] is null;
        IReadOnlyList<ObservedTable> tables = TableGroups.Of(all, main.Cache ?? 0, canJoin);
        if (tables.Count < all.Count)
        {
            _report.Notes.Add(
                $"The {all.Count:N0} tables are made into {tables.Count}. The busiest stay apart, and the others are "
                    + "joined with those whose bytes are about as hot."
            );
        }

        // Two schemas may each have a table of one name.
        Dictionary<string, int> uses = [];
        string Unique(string name)
        {
            string key = MetricFamily.MemberFor(name);
            uses[key] = uses.GetValueOrDefault(key) + 1;
            return uses[key] == 1 ? name : $"{name} ({uses[key]})";
        }

        return [.. tables.Select(table => table with { Name = Unique(table.Name), Traffic = table.Traffic.Paired() })];
    }

    private string Description() =>
        Server.Seconds > 0
            ? $"A server as it was watched for {Server.Seconds:N0} s. An operation is one call on a table."
            : "A server's tables, with no traffic known.";

    private Node Expectations(HostImport host)
    {
        if (Server.Operations == 0)
        {
            return Node.EmptyObject(_main.Origin);
        }

        _report.Notes.Add(
            "Counters do not say which rows are hot. \"indexsim fit\" infers that, so run it before \"indexsim run\"."
        );
        IEnumerable<JsonObject> atOtherCaches =
            from other in _others
            let tables = other.Server!.Tables.Select(table => table with { Traffic = table.Traffic.Paired() })
            from entry in new TwinExpectations(other.Server! with { Tables = [.. tables] }).AtCache(other.Cache!.Value)
            select entry;
        var expect = new JsonArray([.. new TwinExpectations(Server).All(host.BusyCores(Server)), .. atOtherCaches]);
        return Node.From(new JsonObject { ["expect"] = expect }, _main.Origin);
    }
}
