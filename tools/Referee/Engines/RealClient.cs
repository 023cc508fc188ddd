namespace IndexSim.Referee.Engines;

/// <summary>
/// One client of a real engine. A workload can draw only one operation at a time, so where clients run side by side,
/// each notes its operation's calls while it draws, and makes them afterwards.
/// </summary>
/// <param name="defers">False if calls are made at once.</param>
internal class RealClient(bool defers)
{
    private readonly List<Action> _calls = [];

    public bool Defers => defers;

    public void Call(Action call)
    {
        if (defers)
        {
            _calls.Add(call);
        }
        else
        {
            call();
        }
    }

    /// <summary>Makes the calls that have been noted.</summary>
    public virtual void Play()
    {
        try
        {
            _calls.ForEach(call => call());
        }
        finally
        {
            _calls.Clear();
        }
    }
}
