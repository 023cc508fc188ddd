namespace IndexSim.Models.Lsm;

/// <summary>The shape that the textbook formulas take a policy's tree to have. By default it is tiered.</summary>
/// <param name="Fanout">The ratio between levels' sizes.</param>
/// <param name="MostCopies">How many versions of each row the last tier can come to hold.</param>
internal sealed record TextbookTree(double Fanout, double MostCopies)
{
    /// <summary>For a leveled tree, the size of its first level.</summary>
    public long? BaseLevelSize { get; init; }

    /// <summary>For a tree between leveled and tiered, the most runs in an upper level and in the last.</summary>
    public (double Upper, double Last)? MostRuns { get; init; }
}
