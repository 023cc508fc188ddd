using IndexSim.Studies.Importing;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Monitoring;

/// <summary>Makes one engine of all the files in a capture that hold settings.</summary>
internal static class CaptureSettings
{
    // Two listings that differ in any of these are not of one server, as it ran when it was watched.
    private static readonly string[] Identity =
    [
        "hostname",
        "server_uuid",
        "server_id",
        "datadir",
        "data_directory",
        "version",
        "server_version",
        "innodb_buffer_pool_size",
        "shared_buffers",
    ];

    /// <summary>The settings in force come last, and so win over the files that the server read.</summary>
    /// <exception cref="InputException">The files are of more than one server.</exception>
    public static Server Of(ImportKind kind, IReadOnlyList<SourceFile> files, ImportReport report)
    {
        SourceFile[] listings = [.. files.Where(file => file.IsListed)];
        ConfigLine[] inForce = [.. listings.SelectMany(ServerFiles.LinesOf)];
        foreach (
            IGrouping<string, ConfigLine> same in inForce
                .Where(line => Identity.Contains(line.Name))
                .GroupBy(line => line.Name)
        )
        {
            if (same.FirstOrDefault(line => line.Rest != same.First().Rest) is { } other)
            {
                throw ServerCapture.TwoServers(other.Origin, $"its {same.Key} is not that of {same.First().Origin}");
            }
        }

        SourceFile[] written =
        [
            .. files.Except(listings).Where(file => file.Kind is not null || file.CountersOf is null),
        ];
        List<Server> servers = ServerFiles.Group(written, report);
        if (servers is [var first, var second, ..])
        {
            throw ServerCapture.TwoServers(new Origin(second.Main.Path), $"nothing ties it to {first.Main.Path}");
        }

        SourceFile[] all = [.. servers.SelectMany(server => server.Files), .. listings];
        return new Server(
            kind,
            all.Length > 0 ? all : [files[0]],
            [.. servers.SelectMany(server => server.Lines), .. inForce]
        );
    }

    public static Node Engine(Server settings, ImportReport report)
    {
        // A server lists hundreds of settings that no model needs, and the counters supply the families' tables.
        var account = new ImportReport();
        List<EngineImport> engines = EngineImport.Of(settings, account);
        EngineImport engine = engines.Find(one => one.Type is "innodb" or "mysql-8") ?? engines[0];
        Node node = EngineImport.Nodes([engine], account).Single();
        report.Used.AddRange(account.Used);
        report.Notes.AddRange(account.Notes);
        report.Needed.AddRange(account.Needed.Where(line => !line.StartsWith("workload.", StringComparison.Ordinal)));
        return node;
    }
}
