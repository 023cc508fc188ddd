using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Options.Files;

/// <summary>RocksDB's OPTIONS file, which has a section for the database and two for each column family.</summary>
internal sealed class RocksDbFile : IOptionsFile
{
    public string Name => "OPTIONS";

    public Node Apply(Node options, OptionEdit edit)
    {
        if (edit.Family is null)
        {
            return options.With(edit.Option, edit.Value);
        }

        Node families = OptionString.AsObject(options[FamilyOptions.Key], options.Origin);
        Node own = OptionString.AsObject(families[edit.Family], options.Origin);
        return options.With(FamilyOptions.Key, families.With(edit.Family, own.With(edit.Option, edit.Value)));
    }

    public IEnumerable<string> Lines(Node options, IReadOnlyList<OptionEdit> edits, IReadOnlyList<string> families)
    {
        Node stated = OptionString.AsObject(options[FamilyOptions.Key], options.Origin);
        bool HasOwn(string family, string option) =>
            OptionString
                .AsObject(stated[family], options.Origin)
                .Members.SelectMany(OptionString.Flatten)
                .Any(own => Spelling.Same(own.Name, option));
        IEnumerable<OptionEdit> In(string family, OptionScope scope) =>
            edits
                .Where(edit => edit.Scope == scope)
                .Where(edit => edit.Family == family || (edit.Family is null && !HasOwn(family, edit.Option)))
                .OrderBy(edit => edit.Family is null)
                .DistinctBy(edit => edit.Option);

        List<string> lines =
        [
            .. edits.Where(edit => edit.Elsewhere is not null).Select(edit => edit.Comment),
            .. Section("DBOptions", edits.Where(edit => edit is { Scope: OptionScope.Server, Elsewhere: null })),
        ];
        foreach (string family in families.Prepend(MyRocksVocabulary.DefaultFamily).Distinct())
        {
            lines.AddRange(Section($"CFOptions \"{family}\"", In(family, OptionScope.Family)));
            lines.AddRange(Section($"TableOptions/BlockBasedTable \"{family}\"", In(family, OptionScope.Table)));
        }

        return lines;
    }

    private static string[] Section(string title, IEnumerable<OptionEdit> edits)
    {
        string[] lines = [.. edits.Select(edit => $"  {edit.Option}={edit.Value.Text}")];
        return lines.Length == 0 ? [] : [$"[{title}]", .. lines];
    }
}
