namespace IndexSim.Studies.Sizing;

/// <summary>The cheapest candidate that has passed so far, for showing progress. No result depends on it.</summary>
internal sealed class Leader
{
    private readonly Lock _lock = new();
    private double _cost = double.PositiveInfinity;

    /// <summary>What to add to a line of progress, which is nothing until a candidate has passed.</summary>
    public string Text { get; private set; } = "";

    public void Consider(Case candidate, Assessment sizing)
    {
        lock (_lock)
        {
            if (sizing is { Verdict: Verdict.Pass, Cost: { Devices: not null } cost } && cost.Total < _cost)
            {
                _cost = cost.Total;
                Text = $"; the best so far is {candidate.Engine} on {candidate.Device}, at {_cost:N0} {cost.Currency}";
            }
        }
    }
}
