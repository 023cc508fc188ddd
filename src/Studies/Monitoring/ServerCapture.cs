using IndexSim.Core;
using IndexSim.Studies.Importing;
using IndexSim.Studies.Monitoring.Listings;
using IndexSim.Studies.Monitoring.MySql;
using IndexSim.Studies.Monitoring.Postgres;
using IndexSim.Studies.Monitoring.Rocks;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Studies.Monitoring;

/// <summary>One server at one time: its engine, and what its counters say.</summary>
/// <param name="Origin">Its first file.</param>
/// <param name="Engine">The scenario's entry for it.</param>
/// <param name="Cache">The size of its cache, if any file gives it.</param>
/// <param name="Server">Null if its counters say nothing of use.</param>
internal sealed record ServerCapture(Origin Origin, Node Engine, long? Cache, Observation? Server)
{
    /// <summary>Assumed: a server with fewer calls in a second is idle, or only answers its monitoring.</summary>
    public const double LeastRate = 1;

    public const string SizesAssumed = "the sizes of the tables, which are taken to be ten times the cache";

    public static ImportKind? KindOfCounters(SourceFile file) =>
        file switch
        {
            _ when DumpReader.IsIn(file) => ImportKind.RocksDbOptions,
            _ when MySqlCapture.IsIn(file) => ImportKind.MySql,
            _ when PostgresCapture.IsIn(file) => ImportKind.Postgres,
            _ => null,
        };

    /// <exception cref="InputException">The files are not of one busy server, or one cannot be read.</exception>
    public static ServerCapture Of(IReadOnlyList<SourceFile> files, ImportReport report)
    {
        SourceFile[] counters = [.. files.Where(file => file.CountersOf is not null)];
        ImportKind kind = counters[0].CountersOf!.Value;
        if (files.FirstOrDefault(file => (file.CountersOf ?? file.Kind ?? kind) != kind) is { } stranger)
        {
            throw TwoServers(new Origin(stranger.Path), $"its engine is not that of {counters[0].Path}");
        }

        Server settings = CaptureSettings.Of(kind, files, report);
        Node engine = CaptureSettings.Engine(settings, report);
        long? cache = CacheOf(engine);
        Observation? server = kind switch
        {
            ImportKind.MySql => new MySqlCapture(files, settings, report).Observe(),
            ImportKind.Postgres => new PostgresCapture(files, cache!.Value, report).Observe(),
            _ => RocksDbCapture.Observe(counters[0], cache, report),
        };
        var origin = new Origin(counters[0].Path);
        if (server is not null)
        {
            Judge(server, origin, report);
            string others = counters.Length > 1 ? $" and {counters.Length - 1} more" : "";
            report.Used.Add($"{origin}{others}: {Summary(server)}");
        }

        // Without the settings in force, the counters know the pool's size better than a file that may be out of date.
        bool knowsBetter =
            server?.Cache is { } pool && !files.Any(ShowVariables.Is) && Math.Abs(pool - cache!.Value) > pool / 8;
        return new ServerCapture(origin, engine, knowsBetter ? server!.Cache : cache, server);
    }

    public static long? CacheOf(Node engine)
    {
        Node scenario = Node.EmptyObject(engine.Origin).With("engines", engine);
        return new ScenarioBinder(new Registry(), scenario).Bind().Engines[0].Settings.ConfiguredCache();
    }

    public static InputException TwoServers(Origin origin, string sign) =>
        new(origin, $"These files are of two different servers, since {sign}. Import one server at a time.");

    public static string OneSnapshot(Origin origin, string period, double seconds) =>
        $"{origin}: There is one snapshot, so rates are means over {period}, which is {seconds:N0} s. "
        + "They include any load, idle hours and cold cache in that time.";

    /// <summary>The larger of two listings of tables is the later, if the tables grow.</summary>
    /// <exception cref="InputException">Two listings have no table in common.</exception>
    public static Listing? Sizes(IEnumerable<Listing> listings, string nameColumn)
    {
        Listing[] all = [.. listings];
        IEnumerable<string?> NamesIn(Listing listing) => listing.Rows.Select(row => row[nameColumn]);
        Listing? largest = all.MaxBy(listing =>
            (listing.Rows.Count, listing.Sum("data_length") + listing.Sum("relpages"))
        );
        return all.FirstOrDefault(listing => !NamesIn(listing).Intersect(NamesIn(largest!)).Any()) is { } other
            ? throw TwoServers(other.Origin, $"its tables are not those of {largest!.Origin}")
            : largest;
    }

    private static void Judge(Observation server, Origin origin, ImportReport report)
    {
        if (server.Seconds > 0 && server.Operations < LeastRate)
        {
            throw new InputException(
                origin,
                $"The server was idle: its tables had {server.Operations * server.Seconds:N0} calls in "
                    + $"{server.Seconds:N0} s. Take the snapshots at a busy time."
            );
        }

        if (server.IsCacheFilling)
        {
            report.Notes.Add(
                $"{origin}: The cache was still filling, so it missed more than it will once it is warm. The twin only "
                    + "has to miss less, and says little about the cache. Capture the server again later."
            );
        }
    }

    private static string Summary(Observation server)
    {
        string?[] figures =
        [
            $"{Size.Text(server.Bytes)} in {server.Tables.Count:N0} {(server.Tables.Count == 1 ? "table" : "tables")}",
            server.Seconds > 0 ? $"over {server.Seconds:N0} s, {server.Operations:N0} calls a second" : null,
            server.Misses is { } misses ? $"{misses:N0} misses a second" : null,
            server.BytesWritten is { } bytes ? $"{Size.Text(bytes)}/s written" : null,
        ];
        return string.Join("; ", figures.OfType<string>());
    }
}
