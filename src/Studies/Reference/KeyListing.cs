namespace IndexSim.Studies.Reference;

/// <summary>The keys of one section, engine, device or workload, or those that several models share.</summary>
public sealed record KeyListing(string Name, string Description, IReadOnlyList<ListedKey> Keys);

/// <summary>One key of a scenario, with its default as it would be written.</summary>
public sealed record ListedKey(string Key, string Default, string Meaning)
{
    /// <summary>For a value that a preset gives, where it comes from.</summary>
    public string? Source { get; init; }

    /// <summary>The settings type that declares the key. Models that share the type share the key.</summary>
    internal Type? DeclaredBy { get; init; }
}
