namespace IndexSim.Core.Stores;

/// <summary>A call that an index is told of in advance, by <see cref="IIndex.Expect"/>.</summary>
/// <param name="Key">The key that it will name.</param>
/// <param name="Reads">Whether it will look the key up, which a blind write does not.</param>
public record struct UpcomingCall(long Key, bool Reads)
{
    /// <summary>The key's entry, if the index came across it. An index around that one can then look further.</summary>
    public Entry? Found { get; set; }
}
