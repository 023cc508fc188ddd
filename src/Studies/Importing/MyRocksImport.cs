using IndexSim.Studies.Reading;
using static IndexSim.Studies.Options.MyRocksVocabulary;

namespace IndexSim.Studies.Importing;

/// <summary>
/// Turns MyRocks's server variables into the RocksDB options that they set, so that each can be changed by its name.
/// </summary>
internal static class MyRocksImport
{
    public static EngineImport Engine(
        Server server,
        MySqlFlavour flavour,
        (string Name, Node Value)[] variables,
        ImportReport report
    )
    {
        Node? defaults = Array.Find(variables, variable => variable.Name == Defaults).Value;
        Node? overrides = Array.Find(variables, variable => variable.Name == FamilyOverrides).Value;
        var engine = new EngineImport(flavour.IsMySql ? "myrocks-percona" : "myrocks", server);
        engine.SetAll(WithoutPerconaFilters(flavour.IsMySql ? defaults : null));
        foreach ((string name, Node value) in variables.Where(one => one.Name is not (Defaults or FamilyOverrides)))
        {
            engine.Set(name is FlushLog or BulkLoad or DisableWal ? name : Unprefixed(name), value);
        }

        foreach (string family in OtherFamilies(overrides))
        {
            engine.AddFamily(family, OfFamily(family, defaults, overrides));
        }

        engine.SetAll(OfFamily(DefaultFamily, defaults, overrides));
        string whose = flavour.IsMySql ? "Percona Server" : flavour.Name;
        string other = flavour.IsMySql ? "myrocks for MariaDB" : "myrocks-percona for Percona Server";
        report.Notes.Add(
            $"{server.Title}: MyRocks is imported as {engine.Type}, with {whose}'s defaults, "
                + $"because {flavour.Reason}. If that is wrong, change the type to {other}."
        );

        if (!engine.Has("block_cache"))
        {
            engine.SetDefaultCache("block_cache_size", "512M", report);
        }

        return engine;
    }
}
