using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Scenarios;

/// <summary>
/// The section <c>fitted</c>, which lists the values that a fit inferred for each shape of skew. The first shape's
/// values are also in the scenario itself. A value that has been changed there since is the user's, in every shape.
/// </summary>
internal static class FittedShapes
{
    public const string Key = "fitted";

    private const string Name = "name";

    /// <summary>Puts the first shape's values in place, and lists all of them.</summary>
    public static Node Write(Node root, IReadOnlyList<Node> shapes) =>
        shapes.Any(shape => Values(shape).Any())
            ? Apply(root, shapes[0]).With(Key, Node.List(shapes, root.Origin))
            : root;

    public static Node Apply(Node root, Node shape) => Set(root, shape.Without("shape"));

    /// <summary>The scenario with only what was stated.</summary>
    public static Node Without(Node root) =>
        In(root) is [var first, ..] ? Replace(root, first, null).Without(Key) : root;

    public static IReadOnlyList<string> Names(Node root) => [.. In(root).Select(shape => shape["shape"]!.Text)];

    /// <summary>The scenario in each shape but the first.</summary>
    public static IEnumerable<Node> Others(Node root) =>
        In(root).Skip(1).Select(shape => Replace(root, In(root)[0], shape).Without(Key));

    /// <summary>Why the inferred values may not be the server's, though they give its figures.</summary>
    public static IEnumerable<string> Doubts(Node root) =>
        In(root) is [var first, ..]
        && Values(first)
            .Any(one => one.Path.EndsWith(".writes.distribution", StringComparison.Ordinal) && one.Value == "uniform")
            ?
            [
                "The fit wrote enough bytes only by making writes uniform where reads are skewed. The server may "
                    + "write for a reason that the model lacks, and a real what-if can then lie outside the range.",
            ]
            : [];

    /// <summary>A shape's values by their paths, in which a table goes by its name.</summary>
    public static IEnumerable<(string Path, string Value)> Values(Node shape) => Leaves(shape.Without("shape"), "");

    /// <exception cref="InputException">The section is not as a fit writes it.</exception>
    private static IReadOnlyList<Node> In(Node root)
    {
        // Far more than a fit keeps. Each is a run of its own.
        const int MostShapes = 16;
        IReadOnlyList<Node> shapes = root[Key] is { Text: not "null" } section ? section.AsList() : [];
        bool IsShape(Node shape) =>
            shape["shape"]?.IsScalar == true && shape.Without("shape", "workload", "host").Members.Count == 0;
        return shapes.Count <= MostShapes && shapes.All(IsShape)
            ? shapes
            : throw new InputException(
                root[Key]!.Origin,
                $"\"{Key}\" lists up to {MostShapes} objects, each with a shape, and with keys of the workload or the "
                    + "host. Remove it, and run \"indexsim fit\" again."
            );
    }

    private static IEnumerable<(string Path, string Value)> Leaves(Node node, string path)
    {
        IEnumerable<(string Key, Node Value)> parts = node.Items.Select(item => (NameOf(item), item.Without(Name)));
        return node.IsScalar
            ? [(path, node.Text)]
            : node.Members.Concat(parts).SelectMany(part => Leaves(part.Value, Settings.Binder.Join(path, part.Key)));
    }

    private static string NameOf(Node table) => table[Name]?.Text ?? "table";

    private static Node? Table(Node? tables, Node like) =>
        tables?.AsList().FirstOrDefault(one => NameOf(one) == NameOf(like));

    private static Node Set(Node? node, Node values)
    {
        if (values.Items.Count > 0 && node is not null)
        {
            return Node.List(
                node.AsList().Select(one => Table(values, one) is { } own ? Set(one, own) : one),
                node.Origin
            );
        }

        Node start = node?.AsComponent() is { IsObject: true } existing ? existing : Node.EmptyObject(values.Origin);
        return values.IsObject
            ? values
                .Members.Where(one => one.Value is not { IsObject: true, Members: [] })
                .Aggregate(start, (all, one) => all.With(one.Key, Set(all[one.Key], one.Value)))
            : values;
    }

    private static Node Replace(Node root, Node first, Node? other) =>
        Swap(root, first.Without("shape"), other?.Without("shape"));

    // The keys of one table, or of the workload, make sense only together, so they are swapped all or none.
    private static Node Swap(Node node, Node first, Node? other)
    {
        if (first.Items.Count > 0)
        {
            Node Swapped(Node table) =>
                Table(first, table) is { } own ? Swap(table, own.Without(Name), Table(other, table)) : table;
            return Node.List(node.AsList().Select(Swapped), node.Origin);
        }

        string[] sections = ["workload", "tables", "host", "cpu"];
        foreach (string section in sections.Where(section => first[section] is not null && node[section] is not null))
        {
            node = node.With(section, Swap(node[section]!.AsComponent(), first[section]!, other?[section]));
        }

        Node own = first.Without(sections);
        if (!Holds(node, own))
        {
            return node;
        }

        Node bare = node.Without([.. own.Members.Select(member => member.Key)]);
        return other is null ? bare : Set(bare, other.Without(sections));
    }

    // A saved result writes some numbers with a unit.
    private static bool Holds(Node? node, Node values)
    {
        if (values.IsObject)
        {
            return values.Members.All(member => Holds(node?[member.Key], member.Value));
        }

        bool areNumbers = double.TryParse(values.Text, out double number);
        string[] spellings =
            areNumbers && double.IsInteger(number) ? [values.Text, Quantity.WriteSize((long)number)] : [values.Text];
        return node is not null
            && (
                spellings.Contains(node.Text)
                || (areNumbers && double.TryParse(node.Text, out double same) && same == number)
            );
    }
}
