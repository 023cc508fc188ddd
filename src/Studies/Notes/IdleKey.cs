using IndexSim.Studies.Scenarios;

namespace IndexSim.Studies.Notes;

/// <summary>A key that has no effect at one point of a sweep.</summary>
/// <param name="Place">Where it lies.</param>
/// <param name="Reason">A clause that says why.</param>
/// <param name="IsChosen">
/// Whether its value shows that someone chose it. A resolved scenario lists every key, so being written shows nothing.
/// </param>
internal sealed record IdleKey(Place Place, string Reason, bool IsChosen)
{
    /// <summary>A sentence that says how to give the key an effect.</summary>
    public string? Remedy { get; init; }

    /// <summary>The key alone for an engine or a device, since the note's case says which.</summary>
    public string Name => Place.Keys[0] is "engines" or "devices" ? Place.Keys[^1] : string.Join('.', Place.Keys);

    /// <summary>One note for each reason.</summary>
    public static IEnumerable<string> Notes(IEnumerable<IdleKey> keys) =>
        from key in keys.DistinctBy(key => key.Name)
        group key.Name by (key.Reason, key.Remedy) into alike
        select $"{Subject([.. alike])} no effect, because {alike.Key.Reason}. {alike.Key.Remedy}".TrimEnd();

    private static string Subject(string[] names) =>
        names is [var name] ? $"The setting {name} has" : $"The settings {string.Join(", ", names)} have";
}
