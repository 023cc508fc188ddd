using IndexSim.Studies.Reading;
using static IndexSim.Studies.Options.MyRocksVocabulary;

namespace IndexSim.Studies.Importing;

/// <summary>Turns MyRocks's server variables into the RocksDB options that they set.</summary>
internal static class MyRocksImport
{
    public static EngineImport Engine(SourceFile file, IReadOnlyDictionary<string, Node> variables, ImportReport report)
    {
        var engine = new EngineImport("rocksdb", file);
        foreach ((string name, Node value) in variables)
        {
            if (name is not (Defaults or FamilyOverrides or FlushLog))
            {
                engine.Set(name == "rocksdb_write_disable_wal" ? "disableWAL" : Unprefixed(name), value);
            }
        }

        // Unlike RocksDB, MyRocks syncs each commit unless told not to.
        Node flush = variables.GetValueOrDefault(FlushLog) ?? Node.String("1", new Origin(file.Path));
        if (flush.Text is not ("0" or "1" or "2"))
        {
            throw new InputException(
                flush.Origin,
                $"{FlushLog}: Cannot use {flush.Describe()}. The choices are: 0, 1, 2."
            );
        }

        engine.Set("sync", flush with { Text = flush.Text == "1" ? "true" : "false" });

        Node? overrides = variables.GetValueOrDefault(FamilyOverrides);
        engine.SetAll(DefaultFamily(variables.GetValueOrDefault(Defaults), overrides));
        report.Account(
            file.Path,
            [],
            Families(overrides)
                .Where(family => family.Name != "default")
                .Select(family => $"column family {family.Name}")
        );
        report.Notes.Add(
            $"{file.Path}: MyRocks is imported as rocksdb, with the column family \"default\". "
                + "Omitted options take RocksDB's defaults, "
                + $"except sync, which follows {FlushLog} (by default 1). "
                + "Change the type to myrocks to add its key format and unique checks."
        );
        return engine;
    }
}
