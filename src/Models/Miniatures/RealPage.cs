namespace IndexSim.Models.Miniatures;

/// <summary>
/// A page of the full-size file. A miniature's page stands for many of them, which are called its twins. At full size
/// there is only twin 0.
/// </summary>
/// <param name="Number">The miniature's page.</param>
/// <param name="Twin">Which of its twins this is.</param>
internal readonly record struct RealPage(int Number, long Twin = 0) : IComparable<RealPage>
{
    /// <summary>Pages are neighbours in the real file only if they are the same twin of neighbours.</summary>
    public int CompareTo(RealPage other) => (Twin, Number).CompareTo((other.Twin, other.Number));
}
