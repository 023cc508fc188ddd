using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Models;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Studies.Notes;

/// <summary>Several keys can size an engine's cache. This finds those that lose to another.</summary>
internal static class MemoryKeys
{
    public static IEnumerable<IdleKey> Idle(HostSettings host, Named<EngineSettings> engine, Place place)
    {
        if (engine.Settings is not StoreSettings store)
        {
            yield break;
        }

        IdleKey Own(string key, string reason) =>
            new(place.Inner(key), reason, engine.Changes(Setting.Find(store.GetType(), key)!));

        if (host.Cache is not null)
        {
            yield return Own("cacheSize", "host.cache sizes the cache");
            yield return Own("cacheShare", "host.cache sizes the cache");
        }
        else if (store.CacheSize is not null)
        {
            yield return Own("cacheShare", $"{Fixer(host, engine)} sizes the cache");
        }
        else if (host.Memory is null)
        {
            yield return Own("cacheShare", "there is no host.memory to take a share of");
        }

        if (host.Memory is null)
        {
            // Direct IO is what the case does anyway, so only someone who counts on the OS cache needs telling.
            IdleKey directIo = Own("directIo", "there is no OS cache without host.memory");
            bool isOwn = !engine.KeysFromOptions.Contains("directIo");
            yield return directIo with
            {
                IsChosen = directIo.IsChosen && isOwn && !store.DirectIo,
            };
        }
        else if (UnusedMemory(host, engine, store) is { } memory)
        {
            yield return memory;
        }
    }

    private static IdleKey? UnusedMemory(HostSettings host, Named<EngineSettings> engine, StoreSettings store)
    {
        if (!store.DirectIo || (host.Cache ?? store.CacheSize) is not { } cache || cache >= host.Memory)
        {
            return null;
        }

        // Whoever writes host.cache beside host.memory knows of the gap. A size among the options is easy to forget.
        bool wastesMost = host.Cache is null && cache < host.Memory / 2;
        string reason =
            $"{Fixer(host, engine)} fixes the cache at {Size.Text(cache)}, and direct IO leaves the rest to no OS "
            + "cache, so memory is only a limit";
        string[] undone =
        [
            .. host.Cache is null ? [] : new[] { "--set host.cache=auto" },
            .. store.CacheSize is null ? [] : new[] { "--set engines.cacheSize=auto" },
        ];
        return new IdleKey(new Place("host", "memory"), reason, wastesMost)
        {
            Remedy = $"To let the cache follow memory, add {string.Join(' ', undone)}.",
        };
    }

    private static string Fixer(HostSettings host, Named<EngineSettings> engine)
    {
        if (host.Cache is not null)
        {
            return "host.cache";
        }

        return engine.KeysFromOptions.Contains("cacheSize") ? "one of the engine's options" : "cacheSize";
    }
}
