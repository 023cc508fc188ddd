using IndexSim.Core;

namespace IndexSim.Host;

/// <summary>One tiny index with no clock, which takes calls from a person in place of a workload.</summary>
internal sealed class Sandpit
{
    private readonly Machine _machine;
    private readonly List<string> _events = [];
    private readonly Tally _calls = new();

    public Sandpit(CaseSpec spec)
    {
        CaseSpec counted = spec with { Scale = Scale.Full, Mode = RunMode.Count };
        _machine = new Machine(counted, CancellationToken.None, picture => _events.Add(picture.Event));
        _machine.Load();
    }

    public IIndex Index => _machine.Dataset.Indexes[0];

    /// <summary>Where the last call looked, if it was a get.</summary>
    public IReadOnlyList<Visit> Trail { get; private set; } = [];

    /// <summary>What all the calls have cost so far, with the background work that they set off.</summary>
    public Tally Total => Tally.Sum([_calls, _machine.Background.Tally]);

    /// <summary>
    /// Makes one call, and finishes the jobs that it sets off. Returns the splits, flushes and merges.
    /// </summary>
    public IReadOnlyList<string> Apply(Action<IIndex> call, bool writes)
    {
        _events.Clear();
        List<Visit> trail = [];
        Trail = trail;
        _machine.Steps.Trail = writes ? null : trail;
        _machine.Steps.Begin(_calls, null);
        _machine.Steps.IsWriting = writes;
        try
        {
            call(Index);
        }
        catch (CaseStoppedException refusal) when (refusal.Status == Status.Unsupported)
        {
            _events.Add(refusal.Message);
        }

        if (writes)
        {
            _machine.Store.Commit();
        }

        _machine.Steps.End();
        _machine.Steps.Trail = null;
        _machine.FinishJobs();
        return [.. _events];
    }
}
