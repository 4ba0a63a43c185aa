//! Finding, moving and arranging objects.

use emu_tests::json;

use super::{log_of, with_main};

#[test]
fn objects_are_found_moved_and_rearranged() {
    let objects = json!([
        {"name": "Rig", "static": false, "position": [10, 0, 0], "rotation": [0, 90, 0], "scale": 2, "children": [
            {"name": "Arm", "position": [0, 0, -1], "tags": ["part"], "children": [{"name": "Hand", "tags": ["part", "tip"]}]},
            {"name": "Off", "enabled": false, "tags": ["part"]},
        ]},
        {"name": "Hand", "static": false},
        {"name": "Wall", "position": [0.6, -0.4, 3]},
    ]);
    let main = "function Start(self)
        local Find = GameObject.Find
        local rig, arm, hand, loose, wall = Find('Rig'), Find('Arm'), Find('Rig/Arm/Hand'), Find('Hand'), Find('Wall')
        assert(hand == Find('Arm/' .. 'Hand') and hand == rig:FindChild('Hand') and hand ~= loose and loose.parent == nil)
        assert(Find('Rig/Hand') == nil and Find('Nobody' .. 1) == nil and arm:FindChild('Arm') == nil and Find('') == nil)
        assert(GameObject.FindWithTag('tip') == hand and #GameObject.FindAllWithTag('part') == 2 and not arm:HasTag('tip'))
        assert(Find('Off'):HasTag('part') and #rig:GetChildren() == 2 and hand.parent == arm and ({[arm] = 1})[hand.parent])

        near(hand.world_position, Vector3(8, 0, 0)) near(arm.forward, Vector3(-1, 0, 0)) near(arm.right, Vector3(0, 0, -1))
        rig.position.y = 5 near(hand.world_position, Vector3(8, 5, 0))
        rig.rotation.y = rig.rotation.y + 90 near(hand.world_position, Vector3(10, 5, 2))
        rig.scale = Vector3(1, 1, 3) near(hand.world_position, Vector3(10, 5, 3))
        rig.scale = Vector3(2, 2, 2)
        near(arm:ToWorld(Vector3(1, 0, 0)), Vector3(8, 5, 2)) near(arm:ToLocal(Vector3(8, 5, 2)), Vector3(1, 0, 0))
        hand.world_position = Vector3(0, 0, 0) near(hand.position, Vector3(5, -2.5, 1))

        loose.position, loose.rotation = Vector3(1, 2, 3), Vector3(20, 30, 40)
        local facing = loose.forward
        loose:SetParent(arm)
        near(loose.world_position, Vector3(1, 2, 3)) near(loose.forward, facing) near(loose.scale, Vector3(0.5, 0.5, 0.5))
        assert(arm:GetChildren()[2] == loose)
        loose:SetParent(nil) near(loose.rotation, Vector3(20, 30, 40))
        loose:SetParent(Find('Off'), false) near(loose.position, Vector3(1, 2, 3))
        assert(loose.enabled and not loose.active)
        loose:SetParent(nil, false) assert(loose.active)
        fails('its own ancestor', rig.SetParent, rig, hand)

        for _ = 1, 50 do self.rotation = self.rotation + Vector3(1000, 0, 0) end
        assert(self.rotation == Vector3(320, 0, 0))
        self:LookAt(Vector3(5, 5, 0)) near(self.rotation, Vector3(45, -90, 0))
        self:Rotate(Vector3(-45, 0, 0)) self:Move(Vector3(0, 0, -2)) self:Translate(Vector3(0, 1, 0))
        near(self.position, Vector3(2, 1, 0))
        self:LookAt(Vector3(2, 9, 0)) near(self.forward, Vector3(0, 1, 0)) near(self.rotation.x, 90)
        local copy = self.position copy.x = 7 near(self.position.x, 2)
        self.home = Vector3() self.home.x = 3 assert(self.home.x == 3 and wall.home == nil)

        fails('\"Wall\" is static: give it \"static\": false', function() wall.position.x = 1 end)
        fails('is static', wall.Rotate, wall, Vector3()) fails('is static', wall.SetParent, wall, rig)
        fails('takes a Vector3, not a number', function() self.position = 1 end)
        fails('cannot be assigned', function() self.forward.x = 1 end)
        fails('is a copy', function(key) self[key].x = 1 end, 'position')
        fails('GameObject expected, got nil', Portal.SetOpen, nil, true)
        fails('\"Wall\" has no portal', Portal.SetOpen, wall, true)
        print(wall.position, wall)
        Application.Quit(0)
    end";
    assert_eq!(
        log_of(&with_main(json!({"objects": objects}), main)),
        "(0.6, -0.4, 3.0) GameObject: Wall"
    );
}
