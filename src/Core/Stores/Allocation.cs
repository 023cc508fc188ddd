namespace IndexSim.Core.Stores;

/// <summary>Memory of the simulator's own that a model takes because of a setting, however few rows it holds.</summary>
/// <param name="Property">The setting, by its property's name.</param>
/// <param name="Bytes">The memory for one index, at full size.</param>
/// <param name="Shrinks">Whether a miniature takes less, in proportion.</param>
public sealed record Allocation(string Property, double Bytes, bool Shrinks)
{
    // A key of eight bytes and an entry of sixteen.
    private const double BytesPerRow = 24;

    /// <summary>A root and a leaf, each made with room for as many of the smallest rows as a page can hold.</summary>
    public static Allocation OfPages(string property, int pageSize, DataSettings data) =>
        new(property, 2 * BytesPerRow * pageSize / Math.Max(sizeof(long), data.KeySize), Shrinks: false);
}
