namespace IndexSim.Studies.Running;

/// <summary>
/// The search that forecasts, tunings and sizings share: for the first of some ordered steps that will do.
/// </summary>
internal static class Bisection
{
    /// <summary>The least step at which something holds. Neither end is tried.</summary>
    /// <param name="low">A step at which it does not hold.</param>
    /// <param name="high">A later step at which it does.</param>
    /// <param name="holds">Simulates a step.</param>
    /// <param name="guess">Chooses a step between two, in place of the middle one.</param>
    public static int First(int low, int high, Func<int, bool> holds, Func<int, int, int>? guess = null)
    {
        while (high - low > 1)
        {
            int step = guess?.Invoke(low, high) ?? ((low + high) / 2);
            (low, high) = holds(step) ? (low, step) : (step, high);
        }

        return high;
    }
}
