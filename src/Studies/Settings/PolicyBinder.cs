using System.Text.Json;
using IndexSim.Core.Settings;
using IndexSim.Studies.Catalogue;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Settings;

/// <summary>
/// Reads a key that chooses a policy. Its value is a name, or an object with a type and the policy's own keys.
/// </summary>
/// <remarks>
/// The keys of the policies that an enum names may also stand beside their owner's, as <c>sizeRatio</c> does beside an
/// LSM's. That is the form in which they are kept, so that each value has one home.
/// </remarks>
internal sealed class PolicyBinder(Binder binder)
{
    /// <summary>The keys of the last node flattened that were written in a policy's object, or as one.</summary>
    public HashSet<string> KeysFromObjects { get; } = [];

    /// <summary>Moves the keys of built-in policies out of their objects, and gives every object a type.</summary>
    /// <param name="owner">The settings type of an engine or a device.</param>
    /// <param name="node">Its keys as the user wrote them.</param>
    /// <param name="inherited">The keys that its preset and its options give.</param>
    /// <param name="path">Where it is in the scenario.</param>
    public Node Flatten(Type owner, Node node, Node inherited, string path)
    {
        foreach (Setting setting in Setting.Of(owner).Where(setting => setting.PolicyFamily is not null))
        {
            if (node[setting.Key] is not { IsObject: true } value)
            {
                continue;
            }

            KeysFromObjects.Add(setting.Key);
            Node type = value["type"] ?? InheritedType(owner, setting, inherited) with { Origin = value.Origin };
            PolicyComponent? policy = binder.Policies.Find(setting, type.Text);
            bool hasKeysBesideOwner =
                policy is not null
                && HasShortName(setting, policy)
                && policy.Keys.All(key => Setting.Find(owner, key) is not null);
            node = hasKeysBesideOwner
                ? MoveKeysOut(node.With(setting.Key, type), setting, policy!, value, Binder.Join(path, setting.Key))
                : node.With(setting.Key, value.With("type", type));
        }

        return node;
    }

    public void Assign(object settings, Setting setting, Node node, string path)
    {
        Node? type = node.IsObject ? node["type"] : node;
        PolicyComponent? policy = type is { IsScalar: true } ? binder.Policies.Find(setting, type.Text) : null;
        bool isShortName =
            node.IsScalar && (policy is null ? !binder.Policies.For(setting).Any() : HasShortName(setting, policy));
        if (isShortName || node.Kind == JsonValueKind.Array)
        {
            binder.AssignScalar(settings, setting, node, path);
        }
        else if (policy is null)
        {
            ReportUnknown(setting, type ?? node, path);
        }
        else
        {
            Node keys = OwnKeys(setting, policy, node.AsComponent(), path);
            setting.SetPolicy(settings, (PolicySettings)binder.Bind(policy.SettingsType, keys, path));
        }
    }

    private static bool HasShortName(Setting setting, PolicyComponent policy) => setting.Choices.Contains(policy.Name);

    private static bool IsFromCommandLine(Node node) => node.Origin.Source.StartsWith("--", StringComparison.Ordinal);

    private static Node InheritedType(Type owner, Setting setting, Node inherited) =>
        inherited[setting.Key]?.AsComponent()["type"]
        ?? Node.String(setting.Text(Activator.CreateInstance(owner)!), inherited.Origin);

    private Node MoveKeysOut(Node owner, Setting setting, PolicyComponent policy, Node value, string path)
    {
        foreach ((string key, Node inner) in OwnKeys(setting, policy, value, path).Members)
        {
            Node? beside = owner[key];
            if (beside is null || (IsFromCommandLine(inner) && !IsFromCommandLine(beside)))
            {
                owner = owner.With(key, inner);
                KeysFromObjects.Add(Setting.Find(policy.SettingsType, key)!.Key);
            }
            else if (IsFromCommandLine(inner) == IsFromCommandLine(beside))
            {
                binder.Report(
                    inner,
                    Binder.Join(path, key),
                    $"This key is given twice, in {setting.Key} and beside it. Remove one."
                );
            }
        }

        return owner;
    }

    // The keys that the policy has. Each of the others is refused.
    private Node OwnKeys(Setting setting, PolicyComponent policy, Node value, string path)
    {
        Node keys = value.Without("type");
        foreach ((string key, Node inner) in keys.Members.Where(member => !Has(policy, member.Key)))
        {
            string place = Binder.Join(path, Spelling.Shorten(key));
            binder.Report(
                inner,
                place,
                $"This does not apply to the {policy.Defaults.Family} {policy.Name}. {Advise(setting, policy, key)}"
            );
        }

        return keys with
        {
            Members = [.. keys.Members.Where(member => Has(policy, member.Key))],
        };
    }

    private static bool Has(PolicyComponent policy, string key) => Setting.Find(policy.SettingsType, key) is not null;

    private string Advise(Setting setting, PolicyComponent policy, string key)
    {
        string[] others = [.. binder.Policies.For(setting).Where(other => Has(other, key)).Select(other => other.Name)];
        if (others.Length > 0)
        {
            return $"It is a key of {string.Join(" and ", others)}.";
        }

        return policy.Keys.Any() ? Spelling.Suggest(key, policy.Keys) : "It has no keys of its own.";
    }

    private void ReportUnknown(Setting setting, Node type, string path)
    {
        string[] names = [.. binder.Policies.For(setting).Select(policy => policy.Name)];
        string hint = Spelling.Nearest(type.Text, names) is null ? " A plug-in's policies need --plugin." : "";
        binder.Report(type, path, $"Cannot use {type.Describe()}. {Spelling.Suggest(type.Text, names)}{hint}");
    }
}
