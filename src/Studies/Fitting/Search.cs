namespace IndexSim.Studies.Fitting;

/// <summary>A number that a fit may move.</summary>
/// <param name="Least">Its lower physical bound.</param>
/// <param name="Most">Its upper one.</param>
/// <param name="Usual">Where it stays if nothing calls for a move.</param>
/// <param name="Spread">The move that costs as much as one deviation of a figure.</param>
/// <param name="Slope">A first guess at how the logarithm of a figure follows it.</param>
internal sealed record Unknown(double Least, double Most, double Usual, double Spread, Func<Target, double> Slope);

/// <summary>
/// Bounded least squares for a function that takes seconds to evaluate. It keeps a linear model of the figures, steps
/// to that model's best point, and mends the slopes with what it finds there. This is Broyden's method, with
/// Schubert's update, which leaves a slope of zero alone. Nelder-Mead would need ten times as many simulations.
/// </summary>
internal sealed class Search
{
    // A move that changes no figure by this much, as a logarithm, is lost in a run's noise.
    private const double Noise = 0.025;

    // The linear model is not trusted further than this from where it was made.
    private const double LongestStep = 2.5;

    // Enough for the few dozen unknowns of a fit to settle.
    private const int Sweeps = 500;

    // How many times as far the unknowns may stray, if they have to.
    private const double Loosened = 5;

    private readonly IReadOnlyList<Unknown> _unknowns;
    private readonly IReadOnlyList<Target> _targets;
    private readonly double[][] _guesses;
    private readonly double[][] _slopes;
    private double[] _logs;

    /// <param name="unknowns">They start at their usual values.</param>
    /// <param name="targets">The figures to meet.</param>
    /// <param name="figures">Those figures at the start.</param>
    public Search(IReadOnlyList<Unknown> unknowns, IReadOnlyList<Target> targets, IReadOnlyList<double?> figures)
    {
        _unknowns = unknowns;
        _targets = targets;
        _guesses = [.. targets.Select(target => unknowns.Select(unknown => unknown.Slope(target)).ToArray())];
        _slopes = [.. _guesses.Select(row => row.ToArray())];
        Point = [.. unknowns.Select(unknown => unknown.Usual)];
        _logs = Logs(figures);
    }

    public double[] Point { get; private set; }

    /// <summary>The next point to try, or null if no move seems to be worth a simulation.</summary>
    public double[]? Propose()
    {
        // An unknown stays near its usual value only as long as the required figures allow.
        (double[] next, double[] logs) = Solve(looseness: 1);
        bool FallsShort(int i) => _targets[i].IsRequired && Math.Abs(_targets[i].Excess(logs[i])) > 1;
        if (Enumerable.Range(0, logs.Length).Any(FallsShort))
        {
            (next, logs) = Solve(Loosened);
        }

        bool Matters(int i) =>
            Math.Abs(logs[i] - _logs[i]) > Math.Max(Noise, _targets[i].Deviation / 2)
            && _targets[i].Excess(_logs[i]) != 0;
        return Enumerable.Range(0, logs.Length).Any(Matters) ? next : null;
    }

    /// <summary>Moves to a point whose figures have been simulated, and learns from the difference.</summary>
    public void MoveTo(double[] next, IReadOnlyList<double?> figures)
    {
        double[] logs = Logs(figures);
        double[] step = [.. next.Zip(Point, (to, from) => to - from)];
        for (int i = 0; i < logs.Length; i++)
        {
            double surprise = logs[i] - _logs[i] - _slopes[i].Zip(step, (slope, move) => slope * move).Sum();
            double[] weights = [.. _guesses[i].Zip(step, (guess, move) => guess * guess * move)];
            double length = weights.Zip(step, (weight, move) => weight * move).Sum() + (4 * Noise * Noise);
            for (int j = 0; j < step.Length; j++)
            {
                _slopes[i][j] = Plausible(i, j, _slopes[i][j] + (surprise * weights[j] / length));
            }
        }

        Point = next;
        _logs = logs;
    }

    /// <summary>Goes on from figures that a finer simulation gave, with the slopes that it has learnt.</summary>
    public void Resume(double[] point, IReadOnlyList<double?> figures)
    {
        Point = point;
        _logs = Logs(figures);
    }

    private double[] Logs(IReadOnlyList<double?> figures) =>
        [.. _targets.Zip(figures, (target, figure) => target.Log(figure))];

    // One noisy run could otherwise turn a slope round, and send the search the wrong way.
    private double Plausible(int i, int j, double slope)
    {
        const double MostFactor = 5;
        double guess = _guesses[i][j];
        return guess == 0 || _targets[i].Influence == Influence.Other
            ? slope
            : guess * Math.Clamp(slope / guess, 1 / MostFactor, MostFactor);
    }

    private (double[] Point, double[] Logs) Solve(double looseness)
    {
        double[] next = [.. Point];
        double[] logs = [.. _logs];
        for (int sweep = 0; sweep < Sweeps; sweep++)
        {
            for (int j = 0; j < next.Length; j++)
            {
                Improve(j, next, logs, looseness);
            }
        }

        return (next, logs);
    }

    // One step of coordinate descent on the linear model.
    private void Improve(int j, double[] next, double[] logs, double looseness)
    {
        Unknown unknown = _unknowns[j];
        double curvature = Math.Pow(looseness * unknown.Spread, -2);
        double gradient = (next[j] - unknown.Usual) * curvature;
        for (int i = 0; i < logs.Length; i++)
        {
            double slope = _slopes[i][j] / _targets[i].Deviation;
            gradient += slope * _targets[i].Excess(logs[i]);
            curvature += slope * slope;
        }

        double least = Math.Max(unknown.Least, Point[j] - LongestStep);
        double most = Math.Min(unknown.Most, Point[j] + LongestStep);
        double move = Math.Clamp(next[j] - (gradient / curvature), least, most) - next[j];
        next[j] += move;
        for (int i = 0; i < logs.Length; i++)
        {
            logs[i] += _slopes[i][j] * move;
        }
    }
}
