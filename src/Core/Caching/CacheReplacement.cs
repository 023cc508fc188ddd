namespace IndexSim.Core.Caching;

/// <summary>
/// Chooses which item leaves one cache. An item is known by the number of its frame. It joins the front of queue 0 of
/// <see cref="Cache.Queues"/> with a mark of 0, and the policy may then move and mark it as it likes.
/// </summary>
public abstract class CacheReplacement
{
    /// <summary>An item has entered the cache.</summary>
    public virtual void Added(int frame) { }

    /// <summary>An item in the cache has been used again.</summary>
    public abstract void Touched(int frame);

    /// <summary>The item to evict. The cache is not empty.</summary>
    public abstract int Victim();

    /// <summary>An item is about to leave, whether it is the victim or its owner has dropped it.</summary>
    public virtual void Removing(int frame) { }
}
