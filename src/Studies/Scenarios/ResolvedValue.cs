namespace IndexSim.Studies;

/// <summary>One value of a resolved scenario, and where it came from.</summary>
public sealed record ResolvedValue(string Path, string Value, string From);
