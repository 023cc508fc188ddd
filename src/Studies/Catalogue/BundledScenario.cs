using IndexSim.Studies.Reading;

namespace IndexSim.Studies;

/// <summary>
/// A scenario that ships inside the program. <paramref name="Folder"/> is its place under <c>scenarios/</c>.
/// </summary>
public sealed record BundledScenario(string Name, string Folder, string Text)
{
    public string Description => Root["description"]?.Text ?? Root["name"]?.Text ?? "";

    public bool HasExpectations => Root["expect"] is not null;

    private Node Root => NodeParser.Parse(Text, new Origin(Name));
}
