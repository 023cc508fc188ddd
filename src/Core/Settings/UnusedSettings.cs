namespace IndexSim.Core.Settings;

/// <summary>Keys that have no effect, given the values of the others. A user who sets one is told why.</summary>
/// <param name="Reason">A clause that says why, such as "SILT has no cache".</param>
/// <param name="Properties">The names of the keys' properties.</param>
public sealed record UnusedSettings(string Reason, params IReadOnlyList<string> Properties)
{
    /// <summary>Every key of an inline group, but for some.</summary>
    public static UnusedSettings AllOf<TGroup>(string reason, params IReadOnlyList<string> except)
    {
        IEnumerable<string> properties = typeof(TGroup).GetProperties().Select(property => property.Name);
        return new UnusedSettings(reason, [.. properties.Except(except)]);
    }
}

/// <summary>Settings of which some apply only when others have certain values.</summary>
public interface IConditionalSettings
{
    /// <summary>The keys that do not apply. Those of policies that were not chosen need not be listed.</summary>
    IEnumerable<UnusedSettings> Unused();

    /// <summary>The properties of the keys that only act through time, and so do nothing in count mode.</summary>
    IEnumerable<string> Timed() => [];
}
