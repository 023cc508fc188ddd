using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Studies.Reading;
using IndexSim.Workloads;
using IndexSim.Workloads.Transactions;
using MathNet.Numerics.RootFinding;

namespace IndexSim.Studies.Fitting;

/// <summary>
/// A table whose skew a fit may choose. Every distribution is steered by one <em>level</em>: the logarithm of its
/// misses over those of uniform keys, as <see cref="Popularity"/> estimates them.
/// </summary>
/// <param name="Name">Null if the keys belong to the whole workload.</param>
/// <param name="Stated">The keys that the scenario gives, which stay as they are.</param>
/// <param name="Rows">Its rows.</param>
/// <param name="RowsPerPage">How many of them share a page.</param>
internal sealed record SkewedTable(string? Name, SkewSettings Stated, double Rows, double RowsPerPage)
{
    // Past these, nearly every access goes to a handful of rows.
    private const double MostTheta = 3;
    private const double LeastHotRows = 1e-6;

    // A level this near to 0 changes the misses by less than a run's noise.
    private const double UniformLevel = -0.02;

    /// <summary>Its accesses that read a row, for each operation.</summary>
    public double Reads { get; init; }

    /// <summary>Its accesses that change an existing row, for each operation.</summary>
    public double Changes { get; init; }

    /// <summary>Whether rows are added to it.</summary>
    public bool Grows { get; init; }

    /// <summary>Whether rows that were added one after another are neighbours.</summary>
    public bool IsInOrder { get; init; }

    /// <summary>How many accesses it gets while a page stays in the cache.</summary>
    public double Accesses { get; init; }

    /// <summary>Whether the scenario leaves nothing of its skew open.</summary>
    public bool IsStated =>
        Stated.Distribution switch
        {
            null => (Stated.Theta ?? Stated.HotRows ?? Stated.HotOperations) is not null,
            Distribution.Zipfian or Distribution.Latest or Distribution.YcsbZipfian => Stated.Theta is not null,
            Distribution.Recent => Stated.HotRows is not null,
            Distribution.Hotspot => Stated is { HotRows: not null, HotOperations: not null },
            _ => true,
        };

    /// <summary>About how many of its pages uniform keys would miss, for each operation.</summary>
    public double UniformMisses => (Reads + Changes) * Math.Exp(-Accesses * RowsPerPage / Rows);

    // With more accesses than pages, skew could raise the misses, and a level would no longer name one distribution.
    private double Window => Math.Min(Accesses, Math.Max(1, Rows / RowsPerPage));

    /// <summary>The keys that give a level, without those that are stated.</summary>
    /// <param name="usual">The distribution to use if none is stated.</param>
    /// <param name="level">At most 0.</param>
    /// <param name="tail">For a hot spot, the share of the misses that are of cold rows.</param>
    public JsonObject Keys(Distribution usual, double level, double tail)
    {
        Distribution distribution = Stated.Distribution ?? (level > UniformLevel ? Distribution.Uniform : usual);
        double cold = ColdShare(Popularity.Uniform) * Math.Exp(Math.Min(0, level));
        (double? hotRows, double? hotOperations) = distribution switch
        {
            Distribution.Hotspot => HotSpot(cold, tail),
            Distribution.Recent => (ShareOfRows(1, age => Popularity.Recent(Rows, age, IsInOrder), cold), null),
            _ => ((double?)null, (double?)null),
        };
        bool areAdjacent = distribution == Distribution.Latest && IsInOrder;
        double? theta = distribution is Distribution.Zipfian or Distribution.Latest or Distribution.YcsbZipfian
            ? Solve(x => cold - ColdShare(Popularity.Zipf(Rows, x, areAdjacent)), 0, MostTheta)
            : null;
        (string Key, JsonNode? Value)[] keys =
        [
            ("distribution", Stated.Distribution is null ? Names.Dashed(distribution) : null),
            ("theta", Figures.Round(theta)),
            ("hotRows", Stated.HotRows is null ? Figures.Round(hotRows) : null),
            ("hotOperations", Stated.HotOperations is null ? RoundNearOne(hotOperations) : null),
        ];
        return new JsonObject(
            keys.Where(one => one.Value is not null).Select(one => KeyValuePair.Create(one.Key, one.Value))
        );
    }

    // What matters of a share near 1 is the rest.
    private static double? RoundNearOne(double? share) =>
        share is { } known ? Math.Round(1 - Figures.Round(1 - known), digits: 7) : null;

    // The root of a rising function, or else the nearer end.
    private static double Solve(Func<double, double> excess, double least, double most) =>
        Brent.TryFindRoot(excess, least, most, 1e-7, 200, out double root) ? root
        : excess(most) < 0 ? most
        : least;

    private double ColdShare(Popularity popularity) => popularity.ColdShare(Rows, RowsPerPage, Window);

    private double ShareOfRows(double most, Func<double, Popularity> at, double cold) =>
        Math.Exp(
            Solve(
                x => Math.Log(1e-30 + ColdShare(at(Math.Exp(x)))) - Math.Log(cold),
                Math.Log(LeastHotRows),
                Math.Log(most)
            )
        );

    private (double? HotRows, double? HotOperations) HotSpot(double cold, double tail)
    {
        double OperationsFor(double rows, double share) =>
            Solve(hot => share - ColdShare(Popularity.HotSpot(rows, hot, IsInOrder)), rows, 1);
        if (Stated.HotRows is { } stated)
        {
            return (stated, OperationsFor(stated, cold));
        }

        // The cold rows' part of the misses is what would be left if the hot ones always hit.
        double operations = Stated.HotOperations ?? OperationsFor(LeastHotRows, tail * cold);
        double mostRows = Math.Max(2 * LeastHotRows, operations);
        double largest = ShareOfRows(mostRows, rows => Popularity.HotSpot(rows, operations, IsInOrder), cold);
        if (Stated.HotOperations is not null)
        {
            return (largest, operations);
        }

        // The estimate leaves out the cache that hot rows and inner pages take, so a hot set that should always hit is
        // made smaller than it allows. How much smaller is assumed. It shapes a trial, which is then simulated.
        const double MostShrinking = 0.7;
        double hotRows = largest * (1 - (MostShrinking * tail * tail));
        return (hotRows, OperationsFor(hotRows, cold));
    }
}
