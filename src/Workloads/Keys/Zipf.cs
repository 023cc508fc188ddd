using IndexSim.Core;

namespace IndexSim.Workloads.Keys;

/// <summary>
/// Exact Zipf ranks in constant time and memory, by rejection-inversion (Hörmann and Derflinger, 1996): invert the
/// integral of x^-theta, round to a rank, and reject the draws that fall in the integral's excess over that rank's
/// probability.
/// </summary>
internal sealed class Zipf
{
    private readonly double _theta;
    private readonly double _bottom;
    private readonly double _sureMargin;
    private long _items;
    private double _top;

    public Zipf(double theta)
    {
        _theta = theta;
        _bottom = Area(1.5) - 1;
        _sureMargin = 2 - InverseArea(Area(2.5) - Math.Pow(2, -theta));
    }

    // Near 1 the general formula loses its digits, and the logarithm is its limit.
    private bool IsHarmonic => Math.Abs(1 - _theta) < 1e-6;

    /// <summary>A rank from 0, the hottest, to <paramref name="items"/> - 1.</summary>
    public long Next(RandomStream random, long items)
    {
        if (items != _items)
        {
            _items = items;
            _top = Area(items + 0.5);
        }

        while (true)
        {
            double area = _top + (random.NextShare() * (_bottom - _top));
            double x = InverseArea(area);
            long rank = Math.Clamp((long)(x + 0.5), 1, items);
            bool isSurelyAccepted = rank - x <= _sureMargin;
            if (isSurelyAccepted || area >= Area(rank + 0.5) - Math.Pow(rank, -_theta))
            {
                return rank - 1;
            }
        }
    }

    /// <summary>
    /// A lower bound on the share of draws that fall outside the hottest items, from the integrals on either side of
    /// the sums.
    /// </summary>
    public double LeastShareBeyond(double hottest, double items) =>
        (Area(items + 1) - Area(hottest + 1)) / (1 + Area(items));

    // The integral of x^-theta from 1 to x.
    private double Area(double x) => IsHarmonic ? Math.Log(x) : (Math.Pow(x, 1 - _theta) - 1) / (1 - _theta);

    private double InverseArea(double area)
    {
        if (IsHarmonic)
        {
            return Math.Exp(area);
        }

        double power = 1 - _theta;
        return Math.Pow(Math.Max(0, 1 + (area * power)), 1 / power);
    }
}
