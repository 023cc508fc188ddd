using IndexSim.Core.Settings;

namespace IndexSim.Core.Caching;

/// <summary>The settings of a policy that chooses which item leaves a cache, and its factory.</summary>
public abstract record CachePolicySettings : PolicySettings
{
    public sealed override string Family => "cache policy";

    /// <summary>The built-in policy with this short name.</summary>
    public static CachePolicySettings Of(CachePolicy policy) =>
        policy switch
        {
            CachePolicy.Lru => new LruSettings(),
            CachePolicy.Clock => new ClockSettings(),
            _ => new MidpointSettings(),
        };

    /// <summary>Makes the policy for one cache, which is still empty.</summary>
    public abstract CacheReplacement Create(Cache cache);
}
