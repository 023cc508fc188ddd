namespace IndexSim.Studies.Importing;

/// <summary>Reads a postgresql.conf and the files that go with it, in which the "=" is optional.</summary>
internal static class PostgresImport
{
    /// <summary>Whether ALTER SYSTEM wrote the file.</summary>
    public static bool IsAutoFile(SourceFile file) =>
        file.Name.EndsWith("auto.conf", StringComparison.OrdinalIgnoreCase)
        || file.Text.Contains("will be overwritten by the ALTER SYSTEM command", StringComparison.Ordinal);

    public static EngineImport Engine(Server server, ImportReport report)
    {
        var engine = new EngineImport("postgres", server);
        foreach (ConfigLine line in server.Lines)
        {
            engine.Set(line.Name.ToLowerInvariant(), line.Rest == "" ? throw line.Malformed() : line.Value());
        }

        // The size of a segment is chosen when a cluster is made, so the files leave it out.
        if (engine.Has("max_wal_size"))
        {
            engine.SetDefaults([("wal_segment_size", "16MB")]);
        }

        report.Notes.Add($"{server.Title}: Omitted parameters have PostgreSQL 15's defaults.");
        engine.SetDefaultCache("shared_buffers", "128MB", report);
        return engine;
    }
}
