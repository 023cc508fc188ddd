using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Options.Files;

/// <summary>The my.cnf of MySQL and MariaDB.</summary>
internal class MySqlFile : IOptionsFile
{
    public string Name => "my.cnf";

    public virtual Node Apply(Node options, OptionEdit edit)
    {
        // The server lowers innodb_io_capacity to this ceiling, which is by default twice that.
        const string Ceiling = "innodb_io_capacity_max";
        if (edit.Option == "innodb_io_capacity" && options[Ceiling] is { } ceiling)
        {
            double usual = 2 * CostlyOption.Number(edit.Value.Text)!.Value;
            bool isTooLow = CostlyOption.Number(ceiling.Text) < usual;
            options = isTooLow ? options.With(Ceiling, Node.From(usual, ceiling.Origin)) : options;
        }

        return options.With(edit.Option, edit.Value);
    }

    public IEnumerable<string> Lines(Node options, IReadOnlyList<OptionEdit> edits, IReadOnlyList<string> families)
    {
        static string Quoted(string value) => value.Contains('=', StringComparison.Ordinal) ? $"\"{value}\"" : value;
        Node changed = ((IOptionsFile)this).Changed(options, edits);
        return ["[mysqld]", .. changed.Members.Select(option => $"{option.Key} = {Quoted(option.Value.Text)}")];
    }
}
