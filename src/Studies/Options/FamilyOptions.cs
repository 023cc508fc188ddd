using System.Text.Json;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Options;

/// <summary>
/// The option <c>column_families</c> of RocksDB and MyRocks, which says how each named family differs from the engine's
/// other options. A null there gives an option its default back.
/// </summary>
internal static class FamilyOptions
{
    public const string Key = "column_families";

    /// <summary>Each family's name, and all of its options.</summary>
    /// <exception cref="InputException">A family is not a group of options.</exception>
    public static IEnumerable<(string Name, Node Options)> Of(Node options)
    {
        foreach ((string name, Node group) in options[Key] is { } families ? OptionString.Members(families) : [])
        {
            Node whole = options.Without(Key);
            foreach ((string option, Node value) in OptionString.Members(group).SelectMany(OptionString.Flatten))
            {
                whole = value.Kind == JsonValueKind.Null ? whole.Without(option) : whole.With(option, value);
            }

            yield return (name, whole);
        }
    }

    /// <summary>What a family has to say, in order to have its own options in place of the engine's.</summary>
    public static Node Difference(Node own, Node engine)
    {
        Node none = new(JsonValueKind.Null, own.Origin, "null");
        return own with
        {
            Members =
            [
                .. own.Members.Where(option => engine[option.Key]?.Text != option.Value.Text),
                .. engine.Members.Where(option => own[option.Key] is null).Select(option => (option.Key, none)),
            ],
        };
    }

    /// <summary>Changes each family that has its own value for an option.</summary>
    public static Node ChangeOwn(Node options, string option, Func<Node, Node> change)
    {
        if (options[Key] is not { IsObject: true } families)
        {
            return options;
        }

        Node Changed(Node group)
        {
            Node own = Node.EmptyObject(group.Origin) with
            {
                Members = [.. OptionString.Members(group).SelectMany(OptionString.Flatten)],
            };
            return own[option] is null ? group : change(own);
        }

        return options.With(
            Key,
            families with
            {
                Members = [.. families.Members.Select(family => (family.Key, Changed(family.Value)))],
            }
        );
    }
}
