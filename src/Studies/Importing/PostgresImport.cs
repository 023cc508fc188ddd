namespace IndexSim.Studies.Importing;

/// <summary>Reads a postgresql.conf, in which the "=" is optional.</summary>
internal static class PostgresImport
{
    public static EngineImport Engine(SourceFile file, ImportReport report)
    {
        var engine = new EngineImport("postgres", file);
        foreach (ConfigLine line in file.Lines())
        {
            string name = line.Name.ToLowerInvariant();
            if (name is "include" or "include_dir" or "include_if_exists")
            {
                report.Notes.Add(
                    $"{line.Origin}: \"{line.Text}\" is not followed. "
                        + "To import its settings, paste them in at this line."
                );
            }
            else
            {
                engine.Set(name, line.Rest == "" ? throw line.Malformed() : line.Value());
            }
        }

        return engine;
    }
}
