namespace IndexSim.Core;

/// <summary>Anything that the clock can wake: a client, a background thread, a disk arm.</summary>
public abstract class Actor
{
    protected Actor(Clock clock)
    {
        Clock = clock;
        Id = clock.Register(this);
    }

    internal int Id { get; }

    protected Clock Clock { get; }

    /// <summary>Called once for each time that the actor was scheduled.</summary>
    public abstract void Wake();
}
