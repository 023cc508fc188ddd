using IndexSim.Core.Settings;
using IndexSim.Studies.Catalogue;

namespace IndexSim.Studies.Settings;

/// <summary>A key that has no effect, and a clause that says why.</summary>
internal sealed record UnusedKey(Setting Setting, string Reason);

/// <summary>Finds the keys of an engine or a device that have no effect, given the values of its other keys.</summary>
internal static class UnusedKeys
{
    /// <summary>Each key once, with the most general reason.</summary>
    public static IEnumerable<UnusedKey> In(object settings, PolicyCatalogue policies) =>
        Declared(settings).Concat(OfOtherPolicies(settings, policies)).DistinctBy(unused => unused.Setting);

    private static IEnumerable<UnusedKey> Declared(object settings) =>
        from owner in Setting.Owners(settings).OfType<IConditionalSettings>()
        from unused in owner.Unused()
        from setting in Setting.Of(settings.GetType())
        where unused.Properties.Contains(setting.PropertyName)
        select new UnusedKey(setting, unused.Reason);

    // The keys of the built-in policies stand beside their owner's, whichever of them is chosen.
    private static IEnumerable<UnusedKey> OfOtherPolicies(object settings, PolicyCatalogue policies)
    {
        Type type = settings.GetType();
        foreach (Setting choice in Setting.Of(type))
        {
            if (policies.ChosenBy(choice, settings) is not { } chosen)
            {
                continue;
            }

            IEnumerable<PolicyComponent> builtIn = policies.For(choice).Where(one => choice.Choices.Contains(one.Name));
            IEnumerable<string> used = choice.GetPolicy(settings) is null
                ? policies.Find(choice, chosen.Name)!.Keys
                : [];
            foreach (string key in builtIn.SelectMany(one => one.Keys).Except(used))
            {
                if (Setting.Find(type, key) is { } setting)
                {
                    yield return new UnusedKey(setting, $"the {chosen.Family} is {chosen.Name}");
                }
            }
        }
    }
}
