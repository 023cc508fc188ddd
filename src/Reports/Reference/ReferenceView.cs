using System.Text.Json.Nodes;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Reference;

namespace IndexSim.Reports.Reference;

/// <summary>
/// Every key of a scenario: as tables for people, and as a schema for editors. Keys that models share are listed once.
/// </summary>
public static class ReferenceView
{
    public static Document Of(Registry registry)
    {
        KeyListing[] listings =
        [
            .. ScenarioReference.Sections,
            .. Enum.GetValues<ComponentKind>().SelectMany(kind => ScenarioReference.OfModels(registry, kind)),
        ];
        return new Document(
            [.. Tables(listings), .. Synonyms()],
            () => ScenarioSchema.Of(registry),
            () => listings.SelectMany(Records)
        );
    }

    internal static IEnumerable<Block> Tables(IEnumerable<KeyListing> listings) =>
        listings.SelectMany(listing => new Block[] { new Heading(listing.Name), Table(listing) });

    internal static Sheet Table(KeyListing listing) =>
        Columns.Table(
            listing.Keys,
            new("key", key => key.Key),
            new("default", key => key.Default),
            new("meaning", key => key.Source is null ? key.Meaning : $"{key.Meaning} Preset from: {key.Source}.")
        );

    internal static IEnumerable<Block> Policy(PolicyListing policy)
    {
        KeyListing listing = policy.Listing;
        yield return new Heading($"{policy.Family} {listing.Name}");
        yield return new Paragraph($"{listing.Description}. {policy.Accuracy}");
        if (listing.Keys.Count > 0)
        {
            yield return Table(listing);
        }
    }

    internal static Block[] Synonyms() =>
        [
            new Heading("synonyms"),
            Columns.Table(
                ScenarioReference.Synonyms,
                new("name", row => row.Name),
                new("also", row => string.Join(", ", row.Others))
            ),
        ];

    private static IEnumerable<JsonObject> Records(KeyListing listing) =>
        listing.Keys.Select(key => new JsonObject
        {
            ["of"] = listing.Name,
            ["key"] = key.Key,
            ["default"] = key.Default,
            ["meaning"] = key.Meaning,
        });
}
