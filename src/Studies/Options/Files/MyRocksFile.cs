using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Options.Files;

/// <summary>
/// A my.cnf for MyRocks. Two variables hold all the options of the column families, so each is written out whole.
/// </summary>
/// <param name="usualDefaults">What the server has in rocksdb_default_cf_options if nothing sets it.</param>
internal sealed class MyRocksFile(string usualDefaults) : MySqlFile
{
    public override Node Apply(Node options, OptionEdit edit)
    {
        if (edit.Scope == OptionScope.Server)
        {
            return base.Apply(options, edit);
        }

        Node overrides = OptionString.AsObject(options[MyRocksVocabulary.FamilyOverrides], options.Origin);
        Node WithOverride(Node all, string family)
        {
            Node changed = overrides.With(family, With(overrides[family], edit));
            return all.With(MyRocksVocabulary.FamilyOverrides, AsText(changed));
        }

        if (edit.Family is not null)
        {
            return WithOverride(options, edit.Family);
        }

        Node defaults = options[MyRocksVocabulary.Defaults] ?? Node.String(usualDefaults, options.Origin);
        Node edited = options.With(MyRocksVocabulary.Defaults, AsText(With(defaults, edit)));

        // Some servers are set up by overriding the default family.
        bool isOverridden = MyRocksVocabulary
            .OfFamily(MyRocksVocabulary.DefaultFamily, null, overrides)
            .Any(option => Spelling.Same(option.Name, edit.Option));
        return isOverridden ? WithOverride(edited, MyRocksVocabulary.DefaultFamily) : edited;
    }

    private static Node With(Node? family, OptionEdit edit)
    {
        Node options = OptionString.AsObject(family, edit.Value.Origin);
        if (edit.Scope != OptionScope.Table)
        {
            return options.With(edit.Option, edit.Value);
        }

        Node table = OptionString.AsObject(options[OptionString.TableGroup], options.Origin);
        return options.With(OptionString.TableGroup, table.With(edit.Option, edit.Value));
    }

    private static Node AsText(Node group) => Node.String(OptionString.Write(group), group.Origin);
}
