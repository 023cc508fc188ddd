namespace IndexSim.Studies;

/// <summary>Turns MyRocks's server variables into the RocksDB options that they set.</summary>
internal static class MyRocksImport
{
    private const string Prefix = "rocksdb_", Defaults = "rocksdb_default_cf_options", Overrides = "rocksdb_override_cf_options";
    private const string FlushLog = "rocksdb_flush_log_at_trx_commit";

    public static EngineImport Engine(SourceFile file, IReadOnlyDictionary<string, Node> variables, ImportReport report)
    {
        var engine = new EngineImport("rocksdb", file);
        foreach ((string name, Node value) in variables.Where(variable => variable.Key is not (Defaults or Overrides or FlushLog)))
        {
            engine.Set(name == "rocksdb_write_disable_wal" ? "disableWAL" : name[Prefix.Length..], value);
        }

        // Unlike RocksDB, MyRocks syncs each commit unless told not to.
        Node flush = variables.GetValueOrDefault(FlushLog) ?? Node.String("1", new Origin(file.Path));
        engine.Set("sync", flush.Text is "0" or "1" or "2" ? flush with { Text = flush.Text == "1" ? "true" : "false" }
            : throw new InputException(flush.Origin, $"{FlushLog}: Cannot use {flush.Describe()}. The choices are: 0, 1, 2."));

        // Column family options win over the variables, wherever they stand in the file.
        List<(string Name, Node Value)> families = variables.TryGetValue(Overrides, out Node? overrides) ? OptionString.Split(overrides) : [];
        IEnumerable<Node?> layers = [variables.GetValueOrDefault(Defaults), .. families.Where(family => family.Name == "default").Select(family => family.Value)];
        foreach ((string name, Node value) in layers.OfType<Node>().SelectMany(OptionString.Split))
        {
            RocksDbImport.Add(engine, name, value);
        }

        report.Account(file.Path, [], families.Where(family => family.Name != "default").Select(family => $"column family {family.Name}"));
        report.Notes.Add(
            $"{file.Path}: MyRocks is imported as rocksdb, with the column family \"default\". Omitted options take RocksDB's defaults, "
            + $"except sync, which follows {FlushLog} (by default 1).");
        return engine;
    }
}
